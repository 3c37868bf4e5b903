#include "models/diffusion/tuning.h"

#include "core/error.h"
#include "core/lock.h"
#include "core/team.h"
#include "models/diffusion/pacing.h"
#include "models/diffusion/scratch.h"
#include "models/diffusion/student.h"
#include "nn/diffusion/adapters.h"

namespace blindspot {
namespace {

using Clock = std::chrono::steady_clock;

/// A digest of all that the result depends on.
std::string key_of(const PainterTuning& job, const std::string& model) {
  std::string parts =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {}", model, std::to_underlying(job.method), job.rank,
                  job.factor, std::to_underlying(job.optimiser), job.learning_rate.value_or(0), job.steps,
                  job.batch, job.side.value_or(0), job.caption_dropout, job.seed);
  for (const CaptionedImage& image : job.images) parts += image.digest + digest(image.caption);
  return digest(parts);
}

/// Trains from the last checkpoint in `work`, if there is one. Returns the loss of every step.
std::vector<double> train(const PainterTuning& job, Student& student, TrainingSet& set, const fs::path& work,
                          std::chrono::seconds checkpoint_every, Progress& progress) {
  const fs::path checkpoint = work / "checkpoint";
  std::vector<double> losses;
  if (team().ask_leader([&] { return fs::exists(checkpoint); })) {
    const nn::Weights saved = nn::read_weights(checkpoint);
    student.restore(saved);
    Json::parse(saved.metadata.at("losses")).get_to(losses);
    progress.say(fmt::format("Resuming the tuning after step {}.", losses.size()));
  }
  Forecast forecast("Tuning the generator", job.steps, progress);
  Clock::time_point saved_at = Clock::now();
  int at_once = job.batch;
  while (std::ssize(losses) < job.steps) {
    within_memory(at_once, progress, [&] { losses.push_back(student.learn(losses.size(), set, at_once)); });
    if (team().leads() && Clock::now() - saved_at >= checkpoint_every) {
      nn::write_weights(checkpoint, {student.state().tensors, {{"losses", Json(losses).dump()}}});
      saved_at = Clock::now();
    }
    forecast.advance(losses.size());
  }
  return losses;
}

void write_result(const PainterTuning& job, const DiffusionCheckpoint& start, const nn::Weights& tuned) {
  if (!trains_all(job)) {
    nn::write_weights(job.out / kTunedAdapter, nn::adapter_file(tuned, start.denoiser_name()));
    return;
  }
  const fs::path folder = job.out / start.denoiser_name();
  write_file(folder / "config.json", pretty(start.denoiser.config.settings));
  nn::write_weights(folder / fmt::format("{}.safetensors", kDiffusersWeights),
                    {tuned.tensors, {{"format", "pt"}}});
}

}  // namespace

void tune_diffusion(const PainterTuning& job, torch::Device device, Progress& progress,
                    std::chrono::seconds checkpoint_every) {
  if (job.images.empty()) throw Error("there are no images to tune on");
  const fs::path record_file = job.out / kTuningRecord, work = job.out / "unfinished";
  const bool begun = fs::exists(record_file), scratch = job.model == kFromScratch;
  if (!begun) require_empty_folder(job.out);

  DiffusionCheckpoint start;
  if (!scratch) start = fetch_checkpoint(job.model, device.is_cpu(), progress);
  Json record = {{"format", kTuningFormat}, {"key", key_of(job, scratch ? job.model : start.fingerprint())}};
  if (!scratch) record["base"] = fs::is_directory(job.model) ? fs::canonical(job.model).string() : job.model;
  if (begun) {
    const nn::Config stored = read_tuning_record(job.out);
    if (stored.word("key", "") != record["key"].get<std::string>())
      throw Error("{} holds a tuning with other images or options; name a new folder", job.out.string());
    if (stored.settings.contains("losses")) return;
  }
  std::optional<FileLock> lock;
  team().alone([&] {
    write_file(record_file, pretty(record));
    if (!lock.emplace(work / "lock", FileLock::kTry).held())
      throw Error("another run is writing to {}", job.out.string());
    if (scratch) write_scratch_model(job);
  });
  if (scratch) start = fetch_pipeline(job.out, device.is_cpu(), progress);

  TrainingSet set(job, start, work, device, progress);
  std::optional<Student> student;
  int one = 1;
  within_memory(one, progress, [&] { student.emplace(job, start, device); });
  record["losses"] = train(job, *student, set, work, checkpoint_every, progress);
  team().alone([&] {
    write_result(job, start, student->tuned());
    write_file(record_file, pretty(record));
    fs::remove_all(work);
  });
}

}  // namespace blindspot
