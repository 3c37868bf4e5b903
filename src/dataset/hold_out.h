#pragma once

#include "core/random.h"
#include "dataset/clips.h"

namespace blindspot {

/// Where a sample goes. `none` is the gap between two parts of a clip. Of two duplicates' sides, the later
/// wins.
enum class Side { none, train, val, test };

/// Gives about 15% of training samples to each of the `wanted` sides. Clips stay whole, unless they are so
/// few that each must give its end. Samples with the same entry in `duplicates` share a side.
std::vector<Side> hold_out(std::span<const Sample* const> samples, const std::vector<Clip>& clips,
                           std::span<const std::size_t> duplicates, std::span<const Side> wanted,
                           Random& random);

}  // namespace blindspot
