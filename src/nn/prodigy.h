#pragma once

#include <vector>

#include "nn/optimiser.h"

namespace blindspot::nn {

/// Adam that finds its own step size, by estimating how far the solution is from the start (Mishchenko and
/// Defazio, arXiv:2306.06101). It corrects Adam's bias, and is safe under a warm-up.
class Prodigy {
 public:
  explicit Prodigy(std::vector<Tensor> parameters, const AdamOptions& options = {});

  /// Updates every parameter from its gradient, and drops the gradients. `rate` multiplies the step size
  /// that it found, and is usually 1.
  void step(double rate);

  /// Not copied: to restore it, overwrite these tensors.
  Weights state() const;

 private:
  std::vector<Tensor> parameters_;
  AdamOptions options_;
  Tensor start_, mean_, square_, sum_;  ///< Each is one vector over all parameters.
  Tensor scalars_;                      ///< On the CPU: steps, the distance, and its estimate's numerator.
};

}  // namespace blindspot::nn
