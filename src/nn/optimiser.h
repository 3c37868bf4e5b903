#pragma once

#include <vector>

#include "nn/weights.h"

namespace blindspot::nn {

struct ParameterGroup {
  std::vector<Tensor> parameters;
  double weight_decay = 0;
};

struct AdamOptions {
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double max_norm = 1;  ///< Gradients are scaled down together until their norm is no more.
};

/// AdamW, in one fused pass over each group.
class AdamW {
 public:
  explicit AdamW(std::vector<ParameterGroup> groups, const AdamOptions& options = {});

  /// Updates every parameter from its gradient, and drops the gradients.
  void step(double rate) { step(torch::scalar_tensor(rate, torch::kFloat64)); }
  /// The same for a step that is replayed, with the rate on the parameters' device.
  void step(const Tensor& rate);

  /// The moments and step counts, not copied.
  Weights state() const;
  void restore(const Weights& saved);

 private:
  struct Group : ParameterGroup {
    std::vector<Tensor> means;
    std::vector<Tensor> squares;
    Tensor steps;
  };

  std::vector<Group> groups_;
  AdamOptions options_;
};

}  // namespace blindspot::nn
