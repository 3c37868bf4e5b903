#pragma once

#include <functional>
#include <vector>

#include "nn/layers/batch_norm.h"

namespace blindspot::nn {

/// Anything from maps to maps. Maps are [batch, channels, height, width], and channels-last in memory.
using Layer = std::function<Tensor(const Tensor&)>;

Layer chain(std::vector<Layer> layers);

struct ConvShape {
  std::int64_t in;
  std::int64_t out;
  std::int64_t kernel = 1;
  std::int64_t stride = 1;
  std::int64_t groups = 1;
};

/// A convolution without bias, padded to keep the size, by the fastest way that suits its shape.
Layer conv(const Scope& scope, const ConvShape& shape);

/// activation(norm(conv(x)) + residual). `residual` may be undefined.
using NormedConv = std::function<Tensor(const Tensor& x, const Tensor& residual)>;

/// On the CPU, most frozen convolutions take the norm into their weights, and do all in one pass.
NormedConv normed_conv(const Scope& conv_scope, const Scope& norm_scope, const ConvShape& shape,
                       const NormOptions& options = {});
Layer without_residual(const NormedConv& layer);

/// A convolution under `conv` and a norm under `bn`.
Layer conv_norm(const Scope& scope, const ConvShape& shape, const NormOptions& options = {});

}  // namespace blindspot::nn
