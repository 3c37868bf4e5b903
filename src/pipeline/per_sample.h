#pragma once

#include "pipeline/run.h"

namespace blindspot {

/// A kind of item that a model makes from an image.
struct SampleWork {
  std::string kind;
  Json maker;  ///< All that an item depends on, but for the image.
  std::string task;
};

/// An item for each sample. `compute` gives the list of them for a few samples that have none yet, which are
/// then stored.
std::vector<Json> items_per_sample(const Run& run, const SampleWork& work, std::span<const Sample> samples,
                                   const std::function<Json(std::span<const Sample>)>& compute);

}  // namespace blindspot
