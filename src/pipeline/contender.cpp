#include "pipeline/contender.h"

#include "pipeline/score.h"
#include "report/text.h"

namespace blindspot {
namespace {

/// `losses` are those of the detector that the job starts from.
Contender train_and_rate(const Setting& setting, const TrainJob& job, std::vector<double> losses) {
  const Run& run = setting.run;
  const std::vector<Sample>& val = setting.material.dataset.val;
  Contender contender{.arm = job.name, .detector = train_stage(run, job), .losses = std::move(losses)};
  std::ranges::copy(contender.detector.summary.losses, std::back_inserter(contender.losses));
  contender.val_ap =
      average_precision(val, predict_split(run, contender.detector, val), setting.classes.size());
  run.progress.say(fmt::format("{}: {} AP on validation after {} steps.", job.name, points(contender.val_ap),
                               contender.losses.size()));
  return contender;
}

}  // namespace

Contender train_baseline(const Setting& setting) {
  const TrainJob job{.name = "baseline",
                     .recipe = setting.plan.recipe,
                     .classes = setting.classes,
                     .train = setting.material.sources,
                     .steps = setting.plan.baseline_steps(),
                     .seed = derive_seed(setting.options.seed, "train"),
                     .start = setting.options.training.weights};
  return train_and_rate(setting, job, {});
}

Contender train_further(const Setting& setting, const Contender& parent, const std::string& arm, int round,
                        std::span<const Sample> samples, const Recipe& recipe) {
  const TrainJob job{.name = arm,
                     .recipe = recipe,
                     .classes = setting.classes,
                     .train = samples,
                     .steps = setting.plan.steps,
                     .seed = derive_seed(setting.options.seed, round == 0 ? "v0" : "train", round),
                     .start = parent.detector.file};
  Contender contender = train_and_rate(setting, job, parent.losses);
  contender.round = round;
  return contender;
}

}  // namespace blindspot
