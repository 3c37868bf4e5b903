#pragma once

#include <span>
#include <vector>

#include "nn/detector/overlap.h"

namespace blindspot::nn {

/// A label, in pixels of the network's input.
struct Target {
  Corners<float> box;
  int label = 0;
  bool ignore = false;
};

/// In place of a class, in a row of `pack_targets`.
inline constexpr float kIgnored = -1, kNoTarget = -2;

/// The labels of each image as [images, slots, 5]: corners and class. Slots come in powers of two, so that
/// batches have few shapes.
Tensor pack_targets(std::span<const std::vector<Target>> targets);

}  // namespace blindspot::nn
