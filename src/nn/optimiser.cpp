#include "nn/optimiser.h"

#include <fmt/format.h>
#include <torch/utils.h>

#include "nn/flat.h"

namespace blindspot::nn {
namespace {

std::vector<Tensor> all_flat(std::vector<Tensor> tensors) {
  for (Tensor& tensor : tensors) tensor = flat(tensor);
  return tensors;
}

/// A GPU takes all in one launch. On the CPU, `dot` is the faster sum.
std::vector<Tensor> norms_of(std::vector<Tensor> vectors) {
  if (!vectors.front().is_cpu()) return at::_foreach_norm(vectors);
  for (Tensor& vector : vectors) vector = vector.dot(vector).sqrt();
  return vectors;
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

void AdamW::step(const Tensor& rate) {
  const torch::NoGradGuard no_grad;
  std::vector<std::vector<Tensor>> gradients;
  std::vector<Tensor> norms;
  for (const Group& group : groups_) {
    std::vector<Tensor>& of_group = gradients.emplace_back();
    for (const Tensor& parameter : group.parameters) {
      const Tensor gradient = std::move(parameter.mutable_grad());
      of_group.push_back(flat(gradient.defined() ? gradient : torch::zeros_like(parameter)));
    }
    std::ranges::copy(norms_of(of_group), std::back_inserter(norms));
  }
  const Tensor divisor = (torch::stack(norms).norm() / options_.max_norm).clamp_min(1).to(torch::kFloat32);

  for (std::size_t g = 0; Group& group : groups_) {
    group.steps += 1;
    at::_fused_adamw_(all_flat(group.parameters), gradients[g++], all_flat(group.means),
                      all_flat(group.squares), {}, std::vector(group.parameters.size(), group.steps), rate,
                      options_.beta1, options_.beta2, group.weight_decay, options_.epsilon, /*amsgrad=*/false,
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
