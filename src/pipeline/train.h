#pragma once

#include "pipeline/recipe.h"
#include "pipeline/run.h"

namespace blindspot {

/// A detector in the workspace.
struct Trained {
  std::string id;
  fs::path file;
  TrainSummary summary;
  /// For a detector from outside, the dataset's classes, to which its own are matched by name.
  std::vector<std::string> classes;
};

/// Does a training job, whose output is chosen here, or finds it done.
Trained train_stage(const Run& run, TrainJob job);

/// Copies a detector to where users look for a run's result.
fs::path publish(const Workspace& workspace, const Trained& detector);

struct TrainOptions {
  fs::path out;
  RecipeOptions training;
  std::optional<int> epochs;
  int patience = 5;
  std::uint64_t seed = 0;
};

/// The `train` command: the detector that does best on validation.
Trained train(Dataset dataset, const TrainOptions& options, Models& models, Progress& progress);

}  // namespace blindspot
