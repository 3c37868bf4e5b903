#pragma once

#include <array>
#include <functional>

#include "nn/layers/conv.h"

namespace blindspot::nn {

inline constexpr std::array<int, 3> kStrides{8, 16, 32};

/// Maps at each of kStrides.
using Pyramid = std::array<Tensor, 3>;

/// The part of a detector before its head.
struct Body {
  std::function<Pyramid(const Tensor&)> run;  ///< From RGB images with values from 0 to 1.
  std::array<std::int64_t, 3> channels;
};

/// The two branches of one level of a head, up to their last layers, and how many channels each ends in.
struct Towers {
  Layer sides;
  std::int64_t sides_width;
  Layer logits;
  std::int64_t logits_width;
};

}  // namespace blindspot::nn
