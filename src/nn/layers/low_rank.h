#pragma once

#include "nn/weights.h"

namespace blindspot::nn {

/// What a linear layer gives for `x` once LoRA has added scale · up · down to its weight, from what it gave
/// `before`. The two matrices stay in float, whatever the type of `x`.
inline Tensor with_low_rank(const Tensor& before, const Tensor& x, const Tensor& down, const Tensor& up,
                            double scale = 1) {
  const Tensor low = torch::linear(x, down.to(x.dtype())).flatten(0, -2);
  return torch::addmm(before.flatten(0, -2), low, up.to(x.dtype()).t(), 1, scale).view_as(before);
}

}  // namespace blindspot::nn
