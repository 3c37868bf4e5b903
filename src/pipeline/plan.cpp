#include "pipeline/plan.h"

#include <fmt/ranges.h>

#include "core/duration.h"
#include "core/error.h"
#include "core/team.h"
#include "pipeline/arms.h"
#include "pipeline/painted_generator.h"
#include "pipeline/paintings.h"

namespace blindspot {
namespace {

/// An arm sees in a round this many windows, or four epochs if that is more.
constexpr double kUsualWindows = 6000;
constexpr double kUsualEpochs = 4;
constexpr int kUsualKept = 800;
/// More versions than this of one real image add little.
constexpr int kMaxKeptPerImage = 16;
constexpr double kMadePerKept = 1.3;
constexpr int kFewestSteps = 20;

// What other work costs, measured on two cores.
constexpr double kInferenceToTraining = 0.35;  ///< For the same pixels.
constexpr double kSecondsToRender = 0.03;      ///< One candidate, gate and file included.
constexpr double kSecondsToRephrase =
    0.1;                                   ///< One prompt of the default model, its share of tuning included.
constexpr double kSecondsToHandle = 0.01;  ///< Reading, checking and exporting one real image.
constexpr double kDetectorBytes = 50e6;
constexpr double kCandidateBytesPerPixel = 0.35;
constexpr double kUsualCandidatePixels = 1280 * 960;

/// The usual amounts times `effort`, but for those that the user set.
Plan with_effort(Plan plan, double effort, std::size_t images, const GrowOptions& options) {
  const double windows = std::max(kUsualWindows, kUsualEpochs * images);
  plan.steps = options.steps.value_or(std::max<int>(kFewestSteps, effort * windows / plan.recipe.batch));
  const double usual_kept = std::clamp<double>(kUsualKept, images, kMaxKeptPerImage * images);
  plan.kept = options.count.value_or(std::ceil(std::min(effort, 2.0) * usual_kept));
  plan.made = std::ceil(kMadePerKept * plan.kept);
  return plan;
}

}  // namespace

Plan make_plan(const Dataset& dataset, const Recipe& recipe, const GrowOptions& options, Models& models,
               Progress& progress) {
  const TrainJob trial{.recipe = recipe,
                       .classes = dataset.class_names(),
                       .train = dataset.train,
                       .steps = 1000,
                       .start = options.training.weights};
  Plan timed{.recipe = recipe};
  if (!options.own.trains()) timed.seconds_per_step = models.trainer()->seconds_per_step(trial, progress);
  timed.seconds_per_painting = seconds_per_painting(dataset, options, models, progress) / team().size();
  const auto plan_for = [&](double effort) {
    return with_effort(timed, effort, dataset.train.size(), options);
  };
  if (!options.seconds) return plan_for(1);

  // From ten times the usual effort downwards, with a tenth of the time in reserve.
  for (int notch = 0; notch < 500; ++notch) {
    Plan plan = plan_for(10 * std::pow(0.98, notch));
    if (cost_of(plan, dataset, options).seconds <= 0.9 * *options.seconds) return plan;
  }
  throw Error("--time {} is too short: the smallest plan needs {} on this machine",
              format_duration(*options.seconds),
              format_duration(cost_of(plan_for(0), dataset, options).seconds / 0.9 + 1));
}

Cost cost_of(const Plan& plan, const Dataset& dataset, const GrowOptions& options) {
  const Recipe& recipe = plan.recipe;
  const double most_pixels = std::max(kUsualCandidatePixels, 0.75 * recipe.size * recipe.size);
  double pixels = 0, squareness = 0;
  for (const Sample& sample : dataset.train) {
    pixels += std::min(most_pixels, 1.0 * sample.width * sample.height) / dataset.train.size();
    squareness += 1.0 * std::min(sample.width, sample.height) / std::max(sample.width, sample.height) /
                  dataset.train.size();
  }
  const double steps_an_image =
      squareness * recipe.size * recipe.size / (recipe.batch * recipe.window_width * recipe.window_height);
  const double seconds_to_look = kInferenceToTraining * plan.seconds_per_step * steps_an_image;

  // Round 0 is counted as if its arms shared nothing.
  const double arms = courses(options).size(), rounds = options.rounds + 1 - options.first_round();
  const double detectors = options.seeds * (1 + arms * rounds);
  const double harvests = options.seeds * (rounds + options.rivals.size() * options.rounds);
  const double lessons = options.tunes_rephraser() ? options.seeds * options.rounds : 0;
  const double practice = lessons * (kRewritesPerCaption + 1) * practice_count(plan);
  const double made = plan.made * harvests + practice, kept = plan.kept * rounds;
  const double looks =
      made + detectors * dataset.val.size() + options.seeds * (1 + arms) * dataset.test.size();
  const double real = dataset.train.size() + dataset.val.size() + dataset.test.size();

  const double real_file_bytes = fs::file_size(dataset.train[dataset.train.size() / 2].image);
  return {options.seeds * (plan.baseline_steps() + arms * rounds * plan.steps) * plan.seconds_per_step +
              looks * seconds_to_look + made * kSecondsToRender * most_pixels / kUsualCandidatePixels +
              made * plan.seconds_per_painting + labeller_steps(plan, options) * plan.seconds_per_step +
              (lessons * plan.made + practice) * kSecondsToRephrase + real * kSecondsToHandle,
          // A checkpoint is four detectors, and the one handed back is a copy.
          (detectors + 5) * kDetectorBytes +
              ((options.painting.is_on() ? 2 : 1) * made + kept) * pixels * kCandidateBytesPerPixel +
              (real + kept) * real_file_bytes};
}

std::vector<std::string> describe(const Plan& plan, const Dataset& dataset, const GrowOptions& options) {
  const Recipe& recipe = plan.recipe;
  const Cost cost = cost_of(plan, dataset, options);
  std::vector<std::string> arms;
  std::ranges::transform(courses(options), std::back_inserter(arms), &Course::arm);
  std::vector<std::string> lines{
      fmt::format("Data:      {} training, {} validation and {} test images", dataset.train.size(),
                  dataset.val.size(), dataset.test.size()),
      fmt::format("Detector:  {} at {} px, trained on {} windows of {} x {} a step",
                  options.training.weights.value_or(recipe.model).string(), recipe.size, recipe.batch,
                  recipe.window_width, recipe.window_height),
      fmt::format("Baseline:  {} steps on the real images", plan.baseline_steps()),
      fmt::format("Rounds:    {}{}, each making {} images, keeping {}, and training {} for {} more steps",
                  options.first_round() == 0 ? "v0 and " : "", options.rounds, plan.made, plan.kept,
                  fmt::join(arms, ", "), plan.steps),
      fmt::format("Cost:      about {} and {:.1f} GB of disk", format_duration(cost.seconds),
                  cost.bytes / 1e9)};
  if (options.own.trains()) {
    lines = {
        lines.front(), fmt::format("Trainer:   {}", fmt::join(options.own.trainer, " ")),
        fmt::format("Baseline:  {}", options.own.detector.value_or("trained on the real images").string()),
        fmt::format("Rounds:    {}, each making {} images, keeping {}, and training {}", options.rounds,
                    plan.made, plan.kept, fmt::join(arms, ", ")),
        lines.back() + ", beside what your command takes"};
  }
  std::ranges::copy(describe_painting(plan, cost, options), std::back_inserter(lines));
  return lines;
}

}  // namespace blindspot
