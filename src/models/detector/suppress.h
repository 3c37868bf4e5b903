#pragma once

#include <vector>

#include "dataset/box.h"

namespace blindspot {

inline constexpr double kMaxOverlap = 0.6;
inline constexpr int kMaxBoxes = 300;

/// Non-maximum suppression within each class: the best boxes, best first, that overlap no better one much.
std::vector<Detection> suppress(std::vector<Detection> candidates, double max_overlap = kMaxOverlap,
                                std::size_t most = kMaxBoxes);

}  // namespace blindspot
