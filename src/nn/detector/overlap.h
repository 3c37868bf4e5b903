#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "nn/weights.h"

namespace blindspot::nn {

/// Left, top, right and bottom: of one box as floats, or of many as tensors.
template <typename T>
using Corners = std::array<T, 4>;

/// The first four along the last axis.
inline Corners<Tensor> corners_of(const Tensor& boxes) {
  const std::vector<Tensor> columns = boxes.unbind(-1);
  return {columns[0], columns[1], columns[2], columns[3]};
}

namespace scalar {

// For floats, what libtorch has for tensors.
inline float minimum(float a, float b) {
  return std::min(a, b);
}
inline float maximum(float a, float b) {
  return std::max(a, b);
}
inline float relu(float a) {
  return std::max(a, 0.F);
}
inline float detach(float a) {
  return a;
}

}  // namespace scalar

/// Complete IoU (Zheng et al., arXiv:1911.08287): IoU, less penalties for the distance between the centres
/// and for differing aspect ratios.
template <typename T>
T complete_iou(const Corners<T>& a, const Corners<T>& b) {
  using scalar::detach, scalar::maximum, scalar::minimum, scalar::relu, std::atan;
  constexpr float kTiny = 1e-7F;
  const auto squared = [](const T& value) { return value * value; };

  const T a_width = a[2] - a[0], a_height = a[3] - a[1] + kTiny;
  const T b_width = b[2] - b[0], b_height = b[3] - b[1] + kTiny;
  const T shared =
      relu(minimum(a[2], b[2]) - maximum(a[0], b[0])) * relu(minimum(a[3], b[3]) - maximum(a[1], b[1]));
  const T iou = shared / (a_width * a_height + b_width * b_height - shared + kTiny);

  const T diagonal =
      squared(maximum(a[2], b[2]) - minimum(a[0], b[0])) + squared(maximum(a[3], b[3]) - minimum(a[1], b[1]));
  const T distance = (squared(a[0] + a[2] - b[0] - b[2]) + squared(a[1] + a[3] - b[1] - b[3])) / 4;
  const T aspect =
      squared((atan(a_width / a_height) - atan(b_width / b_height)) * (2 / std::numbers::pi_v<float>));
  return iou - distance / (diagonal + kTiny) - aspect * detach(aspect / (1 - iou + aspect + kTiny));
}

}  // namespace blindspot::nn
