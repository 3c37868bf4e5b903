#include "models/detector/native_trainer.h"

#include "core/team.h"
#include "metrics/precision.h"
#include "models/detector/learner.h"
#include "models/detector/native_detector.h"

namespace blindspot {
namespace {

using Clock = std::chrono::steady_clock;

/// How far a job has come, beside its tensors.
struct Standing {
  std::vector<double> losses;
  double best_ap = -1;
  int checks_since_best = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Standing, losses, best_ap, checks_since_best)

/// Steps between validations: at least an epoch, and enough that validating takes about a tenth of the time.
int check_every(const TrainJob& job) {
  const Recipe& recipe = job.recipe;
  const double windows_an_image =
      0.75 * recipe.size * recipe.size / (recipe.window_width * recipe.window_height);
  return std::ceil(std::max<double>(job.train.size(), 4 * windows_an_image * job.val.size()) / recipe.batch);
}

class NativeTrainer : public Trainer {
 public:
  NativeTrainer(torch::Device device, std::chrono::seconds checkpoint_every)
      : device_(device), checkpoint_every_(checkpoint_every) {}

  double seconds_per_step(const TrainJob& job, Progress& progress) override {
    constexpr int kWarmUp = 2, kTimed = 3;
    Learner learner(job, device_, progress);
    for (int step = 0; step < kWarmUp; ++step) learner.learn(step);
    const Clock::time_point start = Clock::now();
    for (int step = kWarmUp; step < kWarmUp + kTimed; ++step) learner.learn(step);
    return std::chrono::duration<double>(Clock::now() - start).count() / kTimed;
  }

  TrainSummary train(const TrainJob& job, Progress& progress) override {
    const fs::path checkpoint = job.output.string() + ".checkpoint";
    Learner learner(job, device_, progress);
    Standing standing;
    if (team().ask_leader([&] { return fs::exists(checkpoint); })) {
      const nn::Weights saved = nn::read_weights(checkpoint);
      learner.restore(saved);
      standing = Json::parse(saved.metadata.at("standing"));
      progress.say(fmt::format("Resuming {} after step {}.", job.name, standing.losses.size()));
    }

    Clock::time_point saved_at = Clock::now();
    int done = std::ssize(standing.losses);
    while (done < job.steps && standing.checks_since_best < job.patience) {
      standing.losses.push_back(learner.learn(done++));
      if (!job.val.empty() && (done % check_every(job) == 0 || done == job.steps))
        standing = team().ask_leader([&] { return validated(job, learner, std::move(standing)); });
      if (team().leads() && Clock::now() - saved_at >= checkpoint_every_) {
        nn::write_weights(checkpoint, {learner.state().tensors, {{"standing", Json(standing).dump()}}});
        saved_at = Clock::now();
      }
      progress.advance("Training " + job.name, done, job.steps);
    }

    team().alone([&] {
      if (job.val.empty()) write_detector(job.output, learner.averaged());
      fs::remove(checkpoint);
    });
    return {done, standing.losses, standing.best_ap};
  }

 private:
  /// Writes the detector if it is the best so far.
  Standing validated(const TrainJob& job, const Learner& learner, Standing standing) const {
    const StoredDetector stored = learner.averaged();
    Progress silent;
    const Predictions found =
        detect_samples(*native_detector(stored, device_), job.val, job.classes, kScoringMinScore, silent);
    const double ap = std::max(0.0, average_precision(job.val, found, job.classes.size()));
    // A detector that finds nothing yet has not stopped improving.
    if (ap <= standing.best_ap && standing.best_ap > 0) {
      ++standing.checks_since_best;
      return standing;
    }
    standing.best_ap = ap;
    standing.checks_since_best = 0;
    write_detector(job.output, stored);
    return standing;
  }

  torch::Device device_;
  std::chrono::seconds checkpoint_every_;
};

}  // namespace

std::unique_ptr<Trainer> native_trainer(torch::Device device, std::chrono::seconds checkpoint_every) {
  return std::make_unique<NativeTrainer>(device, checkpoint_every);
}

}  // namespace blindspot
