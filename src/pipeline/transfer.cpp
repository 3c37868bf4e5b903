#include "pipeline/transfer.h"

#include "core/duration.h"
#include "dataset/splits.h"
#include "pipeline/score.h"

namespace blindspot {
namespace {

TrainJob job_on(std::span<const Sample> samples, const Setting& setting, int steps) {
  Recipe recipe = setting.plan.recipe;
  recipe.model = *setting.options.transfer;
  return {.recipe = recipe,
          .classes = setting.classes,
          .train = samples,
          .steps = steps,
          .seed = derive_seed(setting.options.seed, "transfer")};
}

}  // namespace

void check_transfer(const Setting& setting) {
  const Run& run = setting.run;
  const int rounds = setting.options.rounds + 1 - setting.options.first_round();
  const TrainJob job = job_on(setting.material.dataset.train, setting,
                              setting.plan.baseline_steps() + rounds * setting.plan.steps);
  const double seconds = run.workspace.together(
      {{"step_time", job.recipe}}, [&] { return run.models.trainer()->seconds_per_step(job, run.progress); });
  run.progress.say(fmt::format("Transfer:  {} twice, for about {} more", job.recipe.model,
                               format_duration(2 * job.steps * seconds)));
}

Transfer try_transfer(const Setting& setting, const Grown& grown) {
  const Dataset& dataset = setting.material.dataset;
  const int steps = std::ranges::find(grown.arms, kGrown, &Contender::arm)->losses.size();
  const auto match_after = [&](const std::string& arm, std::span<const Sample> samples) {
    TrainJob job = job_on(samples, setting, steps);
    job.name = fmt::format("{} as {}", job.recipe.model, arm);
    return match(dataset.test, predict_split(setting.run, train_stage(setting.run, job), dataset.test),
                 setting.classes.size());
  };
  const Matches before = match_after(kRealOnly, dataset.train);
  const Matches after = match_after(kGrown, mix(dataset.train, grown.candidates));
  return {*setting.options.transfer, steps, average_precision(before), average_precision(after),
          ap_difference(before, after, all_indices(dataset.test.size()),
                        frame_blocks(dataset.test, setting.run.progress), setting.options.seed)};
}

}  // namespace blindspot
