#pragma once

#include "metrics/slices.h"

namespace blindspot {

/// Groups of like images among `pool`: k-means for k = 2, 4, 8 and 16, while the groups stay large enough to
/// judge. No detection is read, so the groups can be tested like any other slice.
std::vector<ImageSlice> find_clusters(std::span<const Sample> samples, std::span<const Embedding> embeddings,
                                      std::span<const std::size_t> pool);

/// The traits that most of a group's images or objects have, and far fewer of the rest's.
std::vector<Trait> marks_of(std::span<const std::size_t> group, std::span<const std::size_t> rest,
                            std::span<const Sample> samples, std::span<const std::string> classes,
                            const Looks& looks);

}  // namespace blindspot
