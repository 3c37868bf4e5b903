#include "nn/optimiser.h"

#include <fmt/format.h>
#include <torch/utils.h>

namespace blindspot::nn {
namespace {

/// A dense tensor as a vector, in whatever order its memory has.
Tensor flat(const Tensor& tensor) {
  return tensor.as_strided({tensor.numel()}, {1});
}

}  // namespace

AdamW::AdamW(std::vector<ParameterGroup> groups, const AdamOptions& options) : options_(options) {
  for (ParameterGroup& given : groups) {
    if (given.parameters.empty()) continue;
    Group& group = groups_.emplace_back();
    static_cast<ParameterGroup&>(group) = std::move(given);
    for (const Tensor& parameter : group.parameters) {
      group.means.push_back(torch::zeros_like(parameter));
      group.squares.push_back(torch::zeros_like(parameter));
    }
    group.steps = torch::zeros({}, group.parameters.front().device());
  }
}

void AdamW::step(double rate) {
  const torch::NoGradGuard no_grad;
  std::vector<Tensor> squared_norms;
  for (const Group& group : groups_) {
    for (const Tensor& parameter : group.parameters) {
      if (!parameter.grad().defined()) parameter.mutable_grad() = torch::zeros_like(parameter);
      const Tensor gradient = flat(parameter.grad());
      squared_norms.push_back(gradient.dot(gradient).to(torch::kFloat32));
    }
  }
  const Tensor divisor = (torch::stack(squared_norms).sum().sqrt() / options_.max_norm).clamp_min(1);

  for (Group& group : groups_) {
    std::vector<Tensor> gradients;
    gradients.reserve(group.parameters.size());
    for (const Tensor& parameter : group.parameters) gradients.push_back(std::move(parameter.mutable_grad()));
    group.steps += 1;
    at::_fused_adamw_(group.parameters, gradients, group.means, group.squares, {},
                      std::vector(gradients.size(), group.steps), rate * group.rate_factor, options_.beta1,
                      options_.beta2, group.weight_decay, options_.epsilon, /*amsgrad=*/false,
                      /*maximize=*/false, divisor);
  }
}

Weights AdamW::state() const {
  Weights state;
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    state.tensors[fmt::format("{}.steps", g)] = groups_[g].steps;
    for (std::size_t p = 0; p < groups_[g].parameters.size(); ++p) {
      state.tensors[fmt::format("{}.{}.mean", g, p)] = groups_[g].means[p];
      state.tensors[fmt::format("{}.{}.square", g, p)] = groups_[g].squares[p];
    }
  }
  return state;
}

void AdamW::restore(const Weights& saved) {
  for (const auto& [name, tensor] : state().tensors) tensor.copy_(saved.at(name, tensor.sizes()));
}

}  // namespace blindspot::nn
