#pragma once

#include <torch/types.h>

namespace blindspot::nn {

/// A dense tensor as a vector, in whatever order its memory has. A gradient lies as its parameter does.
inline torch::Tensor flat(const torch::Tensor& tensor) {
  return tensor.as_strided({tensor.numel()}, {1});
}

}  // namespace blindspot::nn
