#pragma once

#include <functional>

#include "nn/detector/outputs.h"

namespace blindspot {

/// A head's outputs on the CPU, from pictures as bytes: [count, height, width, 3].
using LookAt = std::function<nn::Outputs(const nn::Tensor& bytes)>;

/// The outputs for pictures of any size, from tiles of about `side` pixels. Each anchor takes them from a
/// tile that reaches `margin` pixels around it, so no object is cut or found twice at a seam. All lengths are
/// multiples of 32.
nn::Outputs look_in_tiles(const nn::Tensor& bytes, int side, int margin, const LookAt& look);

}  // namespace blindspot
