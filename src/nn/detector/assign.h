#pragma once

#include <span>
#include <vector>

#include "nn/detector/outputs.h"
#include "nn/detector/overlap.h"

namespace blindspot::nn {

/// A label, in pixels of the network's input.
struct Target {
  Corners<float> box;
  int label = 0;
  bool ignore = false;
};

struct Match {
  int anchor;
  const Target* target;
  float quality;  ///< The score that the anchor should give its class, and the weight of its box's loss.
};

struct Assignment {
  std::vector<Match> matches;
  std::vector<int> ignored;  ///< Unmatched anchors within an ignore region.
};

/// Task-aligned assignment (Feng et al., arXiv:2108.07755) for one image, from its predicted `boxes`
/// [anchors, 4] and `logits` [anchors, classes] on the CPU.
///
/// Each label claims the ten anchors within it that align best, by score^0.5 · CIoU^6. An anchor with several
/// claims goes to the label that it overlaps most. Only anchors within a label are ever looked at.
Assignment assign(const Tensor& boxes, const Tensor& logits, const std::vector<Grid>& grids,
                  std::span<const Target> targets);

}  // namespace blindspot::nn
