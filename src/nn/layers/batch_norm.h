#pragma once

#include "nn/kernels/norm.h"
#include "nn/scope.h"

namespace blindspot::nn {

struct NormOptions {
  Activation activation = Activation::relu;
  double epsilon = 1e-5;
  double momentum = 0.1;
};

/// activation(batch_norm(x) + residual), in two passes over memory each way instead of five.
/// It uses the batch's statistics if its scope learns, and the stored ones if not.
class BatchNorm {
 public:
  BatchNorm(const Scope& scope, std::int64_t channels, const NormOptions& options);

  /// May overwrite `x`. `residual` may be undefined.
  Tensor operator()(const Tensor& x, const Tensor& residual = {}) const;

  /// The same from libtorch's own operators: the path of other devices, and the oracle of the tests.
  Tensor plain(const Tensor& x, const Tensor& residual = {}) const;

  /// For a norm that does not learn, batch_norm(x) is x · scale + shift.
  const Tensor& scale() const { return scale_; }
  const Tensor& shift() const { return shift_; }

 private:
  struct Learning;

  NormOptions options_;
  bool learns_;
  Tensor weight_, bias_, mean_, variance_;
  Tensor scale_, shift_;  ///< All four in two, where they no longer change.
};

}  // namespace blindspot::nn
