#pragma once

#include <span>

#include "dataset/dataset.h"
#include "metrics/embedding.h"

namespace blindspot {

/// A place in the plane for each embedding, near those of its neighbours: UMAP (McInnes et al., 2018) with 15
/// neighbours and a least distance of 0.1. Neighbours are found exactly, in time that grows with the square
/// of the count, so give it a sample of a few thousand at most.
std::vector<Point> umap(std::span<const Embedding> embeddings, std::uint64_t seed);

}  // namespace blindspot
