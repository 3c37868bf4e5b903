#include "pipeline/outpaint/ablate.h"

#include "core/error.h"
#include "core/team.h"
#include "pipeline/arms.h"
#include "pipeline/score.h"
#include "report/text.h"

namespace blindspot {
namespace {

constexpr double kAugmentationChance = 0.5;

using Sets = std::vector<std::pair<std::string, std::vector<Sample>>>;

std::vector<Candidate> outpaint_split(const Run& run, Studio& studio, const Dataset& dataset,
                                      const std::string& split, const OutpaintOptions& options) {
  const auto stock = studio.stock(dataset.split(split));
  const auto count = split == "train" ? std::optional<std::size_t>(options.count) : std::nullopt;
  Yield made = outpaint_seeds(studio, *stock, count, derive_seed(options.seed, split), options, run.progress);
  if (made.images == 0)
    throw Error("nothing was outpainted from {}: {}", split,
                made.seeds == 0 ? kNoSeeds : made.attempts[0].reason);
  run.progress.say(fmt::format("Made {} images and {} backgrounds from {} seeds of {}.", made.images,
                               made.backgrounds, made.seeds, split));
  return std::move(made.attempts);
}

/// The sets to train on, and then those to score on.
std::pair<Sets, Sets> make_sets(const Run& run, const Dataset& dataset, const std::string& split,
                                const AblateOptions& options) {
  const OutpaintOptions& outpaint = options.outpaint;
  Studio studio(run, dataset.train, dataset.class_names(), outpaint.studio);
  Sets training;
  for (const std::string& set : options.sets) {
    std::vector<Candidate> made;
    if (set == "augmented") made = outpaint_split(run, studio, dataset, "train", outpaint);
    if (set == kCopyPaste) {
      const OutpaintOptions plain{
          .seed = outpaint.seed,
          .count = outpaint.count,
          .empty_share = 0,
          .studio = {
              .painter = {kCopyPaste}, .side = outpaint.studio.side, .mirror = outpaint.studio.mirror}};
      Studio paster(run, dataset.train, dataset.class_names(), plain.studio);
      made = outpaint_split(run, paster, dataset, "train", plain);
    }
    training.emplace_back(set, mix(dataset.train, made));
  }

  Sets tests{{"real", dataset.split(split)}, {"augmented", dataset.split(split)}};
  for (const Candidate& candidate : outpaint_split(run, studio, dataset, split, outpaint)) {
    if (candidate.verdict == Verdict::kept) tests.back().second.push_back(candidate.sample);
  }
  return {std::move(training), std::move(tests)};
}

void add_trials(const Run& run, const TrainJob& job, Trial trial, const Sets& tests, Ablation& ablation) {
  const Trained detector = train_stage(run, job);
  for (const auto& [name, samples] : tests) {
    trial.test = name;
    trial.measure(samples, predict_split(run, detector, samples), ablation.classes);
    ablation.trials.push_back(trial);
    if (name == "real")
      run.progress.say(fmt::format("{}: {} AP on real images.", job.name, points(trial.ap)));
  }
}

}  // namespace

Ablation ablate(Source source, const AblateOptions& options, Models& models, Progress& progress) {
  Workspace workspace(options.outpaint.out, "ablate");
  const Run run{workspace, models, progress};
  source.prepare(run, options.outpaint);
  const Dataset& dataset = source.dataset;
  // Nothing is chosen by a score here, so validation can judge where there is no test.
  Ablation ablation{.classes = dataset.class_names(),
                    .split = dataset.test.empty() ? "val" : "test",
                    .steps = options.steps};
  if (dataset.split(ablation.split).empty()) throw Error("there are too few photos to hold any out");
  const auto [training, tests] = make_sets(run, dataset, ablation.split, options);

  Recipe recipe = fit_recipe(options.training, dataset.train, models);
  for (const std::string& model : options.models.empty() ? std::vector{recipe.model} : options.models) {
    recipe.model = model;
    for (const std::string& augmentation : options.augmentations) {
      recipe.mosaic = augmentation == "mosaic" ? kAugmentationChance : 0;
      recipe.mixup = augmentation == "mixup" ? kAugmentationChance : 0;
      for (const auto& [set, samples] : training) {
        for (const std::uint64_t seed : options.seeds) {
          const TrainJob job{.name = fmt::format("{}, {}, {}, seed {}", model, set, augmentation, seed),
                             .recipe = recipe,
                             .classes = ablation.classes,
                             .train = samples,
                             .steps = options.steps,
                             .seed = seed,
                             .start = options.training.weights};
          add_trials(run, job, {.model = model, .train = set, .augmentation = augmentation, .seed = seed},
                     tests, ablation);
        }
      }
    }
  }
  team().alone([&] {
    write_file(workspace.folder() / "ablation.csv", figures_csv(ablation));
    write_file(workspace.folder() / "confusion.csv", confusion_csv(ablation));
    write_file(workspace.folder() / "summary.json", pretty(ablation));
  });
  return ablation;
}

}  // namespace blindspot
