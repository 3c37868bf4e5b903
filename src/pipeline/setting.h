#pragma once

#include "pipeline/diagnose.h"
#include "pipeline/footage.h"
#include "pipeline/makers.h"
#include "pipeline/plan.h"
#include "pipeline/run.h"

namespace blindspot {

/// The real images of a run, which leave out the test split.
struct Material {
  const Dataset& dataset;
  /// ATES's train-D, from which images are made: the training images that are not in `unseen`.
  std::span<const Sample> sources;
  /// Its train-R, which gives preference pairs. No detector that scores images has trained on it. Empty
  /// unless a rephraser is tuned.
  std::span<const Sample> unseen;
  const Footage& footage;
  const Diagnoser& diagnoser;
  std::set<std::string> rejected;  ///< The ids of all candidates that were rejected in review.
};

/// What the rounds of a run work with.
struct Setting {
  const Run& run;
  const Material& material;
  const Plan& plan;
  const Makers& makers;
  const GrowOptions& options;
  std::vector<std::string> classes = material.dataset.class_names();
};

}  // namespace blindspot
