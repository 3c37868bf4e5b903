#include <gtest/gtest.h>
#include <torch/autograd.h>

#include "nn/layers/conv.h"
#include "nn/layers/winograd_conv.h"

namespace blindspot::nn {
namespace {

/// The largest difference, as a share of the largest expected value.
double error(const Tensor& got, const Tensor& expected) {
  return ((got - expected).abs().max() / expected.abs().max()).item<double>();
}

/// Expects two results of `inputs` to be equal, and so their gradients.
void expect_twins(const Tensor& fast, const Tensor& plain, const std::vector<Tensor>& inputs) {
  EXPECT_LT(error(fast, plain), 1e-4);
  const Tensor direction = torch::randn_like(plain);
  const auto got = torch::autograd::grad({fast}, inputs, {direction});
  const auto expected = torch::autograd::grad({plain}, inputs, {direction});
  for (std::size_t i = 0; i < inputs.size(); ++i)
    EXPECT_LT(error(got[i], expected[i]), 1e-4) << "input " << i;
}

TEST(WinogradConv, EqualsTheDirectOneAtAnySize) {
  at::manual_seed(1);
  for (const auto& [height, width] : {std::pair{1, 1}, {4, 4}, {5, 7}, {10, 3}, {16, 18}}) {
    const Tensor x = torch::randn({3, 16, height, width}).requires_grad_();
    const Tensor filter = torch::randn({24, 16, 3, 3}).requires_grad_();
    const Tensor plain = torch::conv2d(x, filter, {}, 1, 1);
    EXPECT_LT(error(packed_conv(x.detach(), pack_filter(filter)), plain), 1e-4);
    expect_twins(winograd_conv(x, filter), plain, {x, filter});
  }
}

Weights random_norm(std::int64_t channels) {
  return {{{"weight", torch::randn(channels)},
           {"bias", torch::randn(channels)},
           {"running_mean", torch::randn(channels)},
           {"running_var", torch::rand(channels) + 0.5}}};
}

class Norm : public testing::TestWithParam<std::tuple<Activation, bool>> {
 protected:
  void SetUp() override {
    at::manual_seed(2);
    weights = random_norm(24);
    x = 3 * torch::randn({2, 24, 11, 9}) + 2;
    if (std::get<bool>(GetParam())) residual = torch::randn_like(x);
  }
  BatchNorm layer(Weights& from, bool learns) const {
    return {Scope(from, torch::kCPU).learning(learns), 24, {std::get<Activation>(GetParam())}};
  }

  Weights weights;
  Tensor x, residual;
};

TEST_P(Norm, EqualsLibtorchWhenLearning) {
  const BatchNorm norm = layer(weights, true);
  std::vector<Tensor> inputs{x.requires_grad_(), weights.at("weight"), weights.at("bias")};
  if (residual.defined()) inputs.push_back(residual.requires_grad_());
  expect_twins(norm(x, residual), norm.plain(x, residual), inputs);
}

TEST_P(Norm, KeepsTheSameRunningStatistics) {
  Weights twin = weights.clone();
  layer(weights, true)(x, residual);
  layer(twin, true).plain(x, residual);
  EXPECT_LT(error(weights.at("running_mean"), twin.at("running_mean")), 1e-5);
  EXPECT_LT(error(weights.at("running_var"), twin.at("running_var")), 1e-5);
}

TEST_P(Norm, EqualsLibtorchWhenFrozen) {
  const BatchNorm norm = layer(weights, false);
  EXPECT_LT(error(norm(x.clone(), residual), norm.plain(x, residual)), 1e-5);
}

INSTANTIATE_TEST_SUITE_P(
    EachActivation, Norm,
    testing::Combine(testing::Values(Activation::none, Activation::relu, Activation::silu), testing::Bool()));

}  // namespace
}  // namespace blindspot::nn
