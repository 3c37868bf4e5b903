#include "pipeline/contender.h"

#include "pipeline/own_detector.h"
#include "pipeline/score.h"
#include "report/text.h"

namespace blindspot {
namespace {

/// `losses` are those of the detector that it went on from.
Contender rate(const Setting& setting, const std::string& arm, const Trained& detector,
               std::vector<double> losses = {}) {
  const Run& run = setting.run;
  const std::vector<Sample>& val = setting.material.dataset.val;
  Contender contender{.arm = arm, .detector = detector, .losses = std::move(losses)};
  std::ranges::copy(detector.summary.losses, std::back_inserter(contender.losses));
  contender.val_ap = average_precision(val, predict_split(run, detector, val), setting.classes.size());
  const std::size_t steps = contender.losses.size();
  run.progress.say(fmt::format("{}: {} AP on validation{}.", arm, points(contender.val_ap),
                               steps > 0 ? fmt::format(" after {} steps", steps) : ""));
  return contender;
}

}  // namespace

std::optional<Contender> rate_yours(const Setting& setting) {
  const OwnOptions& own = setting.options.own;
  if (!own.detector || own.trains()) return std::nullopt;
  return rate(setting, "yours", adopt_detector(setting.run, *own.detector, setting.classes));
}

Contender train_baseline(const Setting& setting) {
  const OwnOptions& own = setting.options.own;
  const TrainJob job{.name = "baseline",
                     .recipe = setting.plan.recipe,
                     .classes = setting.classes,
                     .train = setting.material.sources,
                     .steps = setting.plan.baseline_steps(),
                     .seed = derive_seed(setting.options.seed, "train"),
                     .start = setting.options.training.weights};
  if (!own.trains()) return rate(setting, job.name, train_stage(setting.run, job));
  return rate(setting, job.name,
              own.detector ? adopt_detector(setting.run, *own.detector, setting.classes)
                           : train_by_command(setting, job, job.train.size()));
}

Contender train_further(const Setting& setting, const Contender& parent, const std::string& arm, int round,
                        std::span<const Sample> samples, const Recipe& recipe) {
  const OwnOptions& own = setting.options.own;
  TrainJob job{.name = arm,
               .recipe = recipe,
               .classes = setting.classes,
               .train = samples,
               .steps = setting.plan.steps,
               .seed = derive_seed(setting.options.seed, round == 0 ? "v0" : "train", round),
               .start = parent.detector.file};
  // Beside the user's file, and not our copy, lie the weights that it was exported from.
  if (own.trains() && own.detector && !parent.round) job.start = detector_file(*own.detector);
  if (own.trains() && !own.trainer_takes("{start}")) job.start.reset();
  const Trained trained = own.trains() ? train_by_command(setting, job, list_length(setting, round))
                                       : train_stage(setting.run, job);
  Contender contender = rate(setting, arm, trained, job.start ? parent.losses : std::vector<double>());
  contender.round = round;
  return contender;
}

}  // namespace blindspot
