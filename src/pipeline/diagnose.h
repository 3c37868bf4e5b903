#pragma once

#include "metrics/weaknesses.h"
#include "pipeline/embed.h"
#include "pipeline/train.h"

namespace blindspot {

/// Finds where detectors are weak on validation. What that takes to know of the images is measured once.
class Diagnoser {
 public:
  Diagnoser(const Run& run, const Dataset& dataset, SampleEmbedder& embedder);

  std::vector<Weakness> weaknesses(const Trained& detector, std::uint64_t seed) const;
  /// Of the validation images, as SampleEmbedder gives them.
  std::span<const Embedding> embeddings() const { return embeddings_; }

 private:
  const Run& run_;
  const Dataset& dataset_;
  std::vector<int> blocks_;
  std::vector<Look> looks_, training_looks_;
  std::vector<Embedding> embeddings_;
};

}  // namespace blindspot
