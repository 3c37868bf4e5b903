#pragma once

#include "pipeline/labeller.h"

namespace blindspot {

struct LabelOptions {
  fs::path images;
  fs::path out;
  LabellerOptions labeller;
  /// A labelled dataset, which gives the classes and the format, and on whose validation split the thresholds
  /// are fitted.
  std::optional<fs::path> like;
  std::optional<Format> format;  ///< Unless set, that dataset's; without one, COCO.
};

struct LabelSummary {
  fs::path folder;
  Dataset dataset;
  Thresholds thresholds;
};

/// The `label` command: writes the images with pseudo-labels, as the training split of a dataset.
LabelSummary label_images(const LabelOptions& options, Models& models, Progress& progress);

}  // namespace blindspot
