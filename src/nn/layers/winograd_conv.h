#pragma once

#include <vector>

#include "nn/layers/packed_linear.h"

namespace blindspot::nn {

/// Whether `winograd_conv` takes this filter, and is faster on it than a direct convolution.
bool suits_winograd(const Tensor& filter);

/// conv2d(x, filter) with a 3×3 filter, stride 1 and padding 1, and its gradients.
Tensor winograd_conv(const Tensor& x, const Tensor& filter);

/// For a filter that does not learn: transform it once, and convolve with that.
std::vector<PackedLinear> pack_filter(const Tensor& filter);
Tensor packed_conv(const Tensor& x, const std::vector<PackedLinear>& packed);

}  // namespace blindspot::nn
