#pragma once

#include <vector>

#include "nn/detector/outputs.h"
#include "nn/detector/targets.h"

// Task-aligned assignment (Feng et al., arXiv:2108.07755), from predicted `boxes` [batch, anchors, 4] and
// `logits` [batch, anchors, classes], and packed `targets`.
//
// Each label claims the ten anchors within it that align best, by score^0.5 · CIoU^6. An anchor with several
// claims goes to the label that it overlaps most.

namespace blindspot::nn {

inline constexpr std::int64_t kClaimsPerLabel = 10;
/// A label reaches anchors as if each side were at least this long, so that tiny ones get some too.
inline constexpr float kMinReach = 16;

/// All but the last have a row for each match.
struct Assignment {
  Tensor images, anchors, labels, boxes;
  /// The score that the anchor should give its class, and the weight of its box's loss. A row with 0 is as
  /// good as none.
  Tensor qualities;
  Tensor counted;  ///< [batch, anchors]: 0 for an unmatched anchor within an ignore region, else 1.
};

/// For the CPU: only anchors within a label are ever looked at.
Assignment assign_sparsely(const Tensor& boxes, const Tensor& logits, const std::vector<Grid>& grids,
                           const Tensor& targets);

/// For a GPU: every label meets every anchor, so that no shape depends on a value.
Assignment assign_densely(const Tensor& boxes, const Tensor& logits, const Tensor& anchors,
                          const Tensor& targets);

}  // namespace blindspot::nn
