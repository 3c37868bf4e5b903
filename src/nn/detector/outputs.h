#pragma once

#include <vector>

#include "nn/weights.h"

namespace blindspot::nn {

/// The distance from an anchor to each side of its box is a distribution over this many whole strides.
inline constexpr std::int64_t kBins = 16;

/// The anchors of one level: a centre in each cell, row by row.
struct Grid {
  int rows;
  int columns;
  int stride;
};

/// What a detector's head says of each anchor, with the levels end to end.
struct Outputs {
  Tensor sides;   ///< [batch, anchors, 4 · kBins]: logits for left, top, right and bottom.
  Tensor logits;  ///< [batch, anchors, classes]
  std::vector<Grid> grids;
};

/// [anchors, 3]: the x and y of each centre in pixels, and its stride.
Tensor anchors_of(const std::vector<Grid>& grids, torch::Device device);

/// Corners [..., 4] in pixels, from `sides` [..., 4 · kBins] and `anchors` [..., 3].
Tensor decode_boxes(const Tensor& sides, const Tensor& anchors);

}  // namespace blindspot::nn
