#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dataset/dataset.h"

namespace blindspot {

/// Where a dataset's objects stand and how large they are, in shares of the picture's width and height.
struct Layout {
  /// The height at which objects would shrink to nothing, if they do shrink towards the top.
  std::optional<double> horizon;
  /// Where on the horizon the smallest gather, if they do: one camera that looks along a road.
  std::optional<double> vanishing_x;
  /// Sizes are square roots of areas.
  double small_size = 0;
  double median_size = 0;
  std::vector<Box> boxes;  ///< A bounded, even selection.

  /// Whether objects fill much of their pictures.
  bool close_ups() const { return median_size > 0.33; }
};

Layout find_layout(std::span<const Sample> samples);

/// Whether the edge of a `width` by `height` picture may have cut the box short.
bool touches_edge(const Box& box, double width, double height);

}  // namespace blindspot
