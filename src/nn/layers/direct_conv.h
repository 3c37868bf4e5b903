#pragma once

#include "nn/layers/packed_linear.h"

namespace blindspot::nn {

/// activation(conv(x) + bias + residual) in one pass, padded to keep the size, for a filter that suits
/// packing. Each output cell is a row of a product, read in place from the channels-last maps.
class DirectConv {
 public:
  DirectConv(const Tensor& filter, const Tensor& bias, std::int64_t stride, Activation activation);

  /// `residual` may be undefined.
  Tensor operator()(const Tensor& x, const Tensor& residual) const;

 private:
  std::int64_t side_, stride_;
  PackedLinear product_;
};

}  // namespace blindspot::nn
