#pragma once

#include "pipeline/outpaint/outpaint.h"
#include "pipeline/recipe.h"
#include "report/ablation.h"

namespace blindspot {

struct AblateOptions {
  OutpaintOptions outpaint;  ///< Its count is of training images.
  RecipeOptions training;
  std::vector<std::string> models;  ///< If empty, the recipe's.
  std::vector<std::uint64_t> seeds{0};
  /// "real", "augmented", which adds outpainted images, or "copy-paste", which adds as many plain pastings.
  std::vector<std::string> sets{"real", "augmented"};
  std::vector<std::string> augmentations{"plain", "mosaic", "mixup"};
  int steps = 800;  ///< Of every detector, whose last weights are scored.
};

/// The `ablate` command: trains on each set with each augmentation, and scores on real held-out images and on
/// those with outpaintings of their own. Writes ablation.csv, confusion.csv and summary.json.
Ablation ablate(Source source, const AblateOptions& options, Models& models, Progress& progress);

}  // namespace blindspot
