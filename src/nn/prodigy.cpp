#include "nn/prodigy.h"

#include <torch/utils.h>

namespace blindspot::nn {
namespace {

constexpr double kFirstDistance = 1e-6;

}  // namespace

Prodigy::Prodigy(std::vector<Tensor> parameters, const AdamOptions& options)
    : parameters_(std::move(parameters)),
      options_(options),
      start_(torch::flatten_dense_tensors(parameters_).detach().clone()),
      mean_(torch::zeros_like(start_)),
      square_(torch::zeros_like(start_)),
      sum_(torch::zeros_like(start_)),
      scalars_(torch::tensor({0.0, kFirstDistance, 0.0}, torch::kFloat64)) {}

void Prodigy::step(double rate) {
  const torch::NoGradGuard no_grad;
  std::vector<Tensor> gradients;
  for (const Tensor& parameter : parameters_) {
    const Tensor gradient = std::exchange(parameter.mutable_grad(), {});
    gradients.push_back(gradient.defined() ? gradient : torch::zeros_like(parameter));
  }
  const Tensor gradient = torch::flatten_dense_tensors(gradients);
  gradient.div_((gradient.norm() / options_.max_norm).clamp_min(1));

  auto scalars = scalars_.accessor<double, 1>();
  double &steps = scalars[0], &distance = scalars[1], &numerator = scalars[2];
  const double beta1 = options_.beta1, beta2 = options_.beta2, beta3 = std::sqrt(beta2);
  const double correction = std::sqrt(1 - std::pow(beta2, steps + 1)) / (1 - std::pow(beta1, steps + 1));
  const double size = distance * rate * correction;
  const double growth = distance / kFirstDistance;

  mean_.lerp_(gradient * distance, 1 - beta1);
  square_.mul_(beta2).addcmul_(gradient, gradient, distance * distance * (1 - beta2));
  const auto denominator = sum_.mul_(beta3).add_(gradient, growth * distance).abs().sum().item<double>();
  if (denominator == 0) return;
  const Tensor travelled = start_ - torch::flatten_dense_tensors(parameters_);
  numerator = beta3 * numerator + growth * size * (gradient * travelled).sum().item<double>();
  distance = std::max(distance, numerator / denominator);
  ++steps;

  const Tensor direction = mean_ / (square_.sqrt() + distance * options_.epsilon);
  torch::_foreach_add_(parameters_, torch::unflatten_dense_tensors(direction, parameters_), -size);
}

Weights Prodigy::state() const {
  return {{{"start", start_}, {"mean", mean_}, {"square", square_}, {"sum", sum_}, {"scalars", scalars_}}};
}

}  // namespace blindspot::nn
