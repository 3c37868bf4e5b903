#pragma once

#include "nn/kernels/product.h"
#include "nn/weights.h"

namespace blindspot::nn {

/// Whether a tensor is in float on the CPU, and does not learn.
bool suits_packing(const Tensor& tensor);

/// From [..., inner, columns] to the [..., panels, inner, panel_width()] that a product reads fastest.
Tensor to_panels(const Tensor& matrices);

/// activation(x · weightᵀ + bias + residual) in one pass over memory, with the weight laid out once for the
/// CPU's vectors. libtorch lays it out anew in every call. No gradient passes through.
class PackedLinear {
 public:
  /// weight: [out, in]. `bias` may be undefined.
  explicit PackedLinear(const Tensor& weight, const Tensor& bias = {},
                        Activation activation = Activation::none);

  std::int64_t in() const { return in_; }
  std::int64_t out() const { return out_; }

  /// From [..., in] to [..., out]. `residual` has the shape of the result, or is undefined.
  Tensor operator()(const Tensor& x, const Tensor& residual = {}) const;
  /// The same on plain memory. `residual` may be null.
  void apply(const kernels::Rows& x, const float* residual, float* y) const;

 private:
  std::int64_t in_, out_;
  Tensor panels_, bias_;
  Activation activation_;
};

}  // namespace blindspot::nn
