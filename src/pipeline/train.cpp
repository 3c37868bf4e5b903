#include "pipeline/train.h"

#include "core/hash.h"
#include "core/team.h"
#include "dataset/splits.h"
#include "roles/onnx_files.h"

namespace blindspot {
namespace {

constexpr int kDefaultEpochs = 30;
/// A small dataset needs this many steps, however many epochs that is.
constexpr int kMinDefaultSteps = 800;

}  // namespace

Trained train_stage(const Run& run, TrainJob job) {
  // Weights on the user's disk may have changed under the same name.
  const fs::path weights =
      job.start ? detector_file(*job.start) : fs::path(job.recipe.model) / "model.safetensors";
  const std::string start = fs::exists(weights) ? digest(read_file(weights)) : "";
  const ItemKey key("detector", {job.recipe, job.classes, fingerprint(job.train), fingerprint(job.val),
                                 job.patience, job.steps, job.seed, start});
  job.output = run.workspace.file(key, ".safetensors");

  const auto train = [&] { return run.models.trainer()->train(job, run.progress); };
  return {key.id, job.output, run.workspace.together({key, job.output}, train)};
}

fs::path publish(const Workspace& workspace, const Trained& detector) {
  fs::path path = workspace.folder() / (is_onnx(detector.file) ? kOnnxDetectorName : kDetectorName);
  team().alone([&] {
    copy_model(detector.file, path);
    // The folder stands for its detector, and an earlier run's would come first.
    if (is_onnx(path)) fs::remove(workspace.folder() / kDetectorName);
  });
  return path;
}

Trained train(Dataset dataset, const TrainOptions& options, Models& models, Progress& progress) {
  prepare_for_training(dataset, {.seed = options.seed, .make_test = false}, progress);
  const Recipe recipe = fit_recipe(options.training, dataset.train, models);
  const int steps =
      std::ceil(1.0 * options.epochs.value_or(kDefaultEpochs) * dataset.train.size() / recipe.batch);
  const TrainJob job{.name = "the detector",
                     .recipe = recipe,
                     .classes = dataset.class_names(),
                     .train = dataset.train,
                     .val = dataset.val,
                     .patience = options.patience,
                     .steps = options.epochs ? steps : std::max(steps, kMinDefaultSteps),
                     .seed = options.seed,
                     .start = options.training.weights};

  Workspace workspace(options.out, "train");
  claim_workspace(workspace, dataset, job.start);
  progress.say(fmt::format("Training on {} images at {} px, in windows of {} x {}, for at most {} steps.",
                           job.train.size(), recipe.size, recipe.window_width, recipe.window_height,
                           job.steps));
  Trained trained = train_stage({workspace, models, progress}, job);
  trained.file = publish(workspace, trained);
  return trained;
}

}  // namespace blindspot
