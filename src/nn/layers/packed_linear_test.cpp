#include "nn/layers/packed_linear.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "nn/layers/attention.h"
#include "nn/layers/conv.h"

namespace blindspot::nn {
namespace {

TEST(PackedLinear, EqualsLibtorchAtAnyShapeAndVectorWidth) {
  at::manual_seed(3);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const auto& [rows, in, out] : {std::array{1, 1, 1}, {5, 7, 16}, {13, 64, 37}, {290, 30, 92}}) {
      const Tensor x = torch::randn({2, rows, in}), residual = torch::randn({2, rows, out});
      const Tensor weight = torch::randn({out, in}), bias = torch::randn(out);
      EXPECT_TRUE(PackedLinear(weight)(x).allclose(torch::linear(x, weight), 0, 1e-4));
      EXPECT_TRUE(PackedLinear(weight, bias, Activation::relu)(x, residual)
                      .allclose((torch::linear(x, weight, bias) + residual).relu(), 0, 1e-4));
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(NormedConv, FoldedEqualsTheTwoLayers) {
  at::manual_seed(4);
  for (const std::int64_t side : {1, 3, 7}) {
    Weights weights = {{{"conv.weight", torch::randn({24, 5, side, side})}}};
    for (const std::string name : {"weight", "bias", "running_mean", "running_var"})
      weights.tensors["bn." + name] = torch::rand(24) + 0.5;
    const Scope scope(weights, torch::kCPU);
    const Tensor x = torch::randn({2, 5, 7, 10});
    for (const auto& [stride, activation] :
         {std::pair{1, Activation::silu}, {2, Activation::relu}, {2, Activation::none}}) {
      const Tensor maps = torch::conv2d(x, weights.at("conv.weight"), {}, stride, side / 2);
      const Tensor residual = torch::randn_like(maps);
      const Tensor folded =
          normed_conv(scope / "conv", scope / "bn", {5, 24, side, stride}, {activation})(x, residual);
      EXPECT_TRUE(folded.allclose(BatchNorm(scope / "bn", 24, {activation}).plain(maps, residual), 0, 2e-4))
          << side;
    }
  }
}

TEST(PackedLinear, ActivationsAreRightAtAnyMagnitude) {
  const Tensor x =
      torch::cat({torch::linspace(-30, 30, 6001), torch::tensor({-1e9F, -200.F, 200.F, 1e30F})}).unsqueeze(1);
  const Tensor exact = x.to(torch::kDouble);
  const auto fused = [&](Activation activation) {
    return PackedLinear(torch::ones({1, 1}), {}, activation)(x).to(torch::kDouble);
  };
  EXPECT_TRUE(fused(Activation::silu).allclose(torch::silu(exact), 3e-6, 1e-12));
  EXPECT_TRUE(fused(Activation::quick_gelu).allclose(exact * (1.702 * exact).sigmoid(), 5e-6, 1e-12));
  EXPECT_TRUE(fused(Activation::gelu).allclose(torch::gelu(exact), 1e-6, 5e-7));
  EXPECT_TRUE(fused(Activation::gelu_tanh).allclose(torch::gelu(exact, "tanh"), 1e-6, 5e-7));
}

TEST(Attend, PackedEqualsLibtorchAtAnyShapeAndVectorWidth) {
  at::manual_seed(5);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const auto& [count, keys, width, value_width] :
         {std::array{48, 1, 1, 1}, {50, 77, 40, 40}, {257, 256, 32, 64}}) {
      const Tensor q = torch::randn({2, count, 3 * width}), k = torch::randn({2, keys, 3 * width});
      const Tensor v = torch::randn({2, keys, 3 * value_width}), all = torch::ones({1, keys}, torch::kBool);
      // A mask takes it to libtorch. At the last scale, the scores' exponentials would overflow.
      for (const std::optional<double> scale : {std::optional<double>(), {1}, {8}}) {
        EXPECT_TRUE(attend(q, k, v, 3, {.scale = scale})
                        .allclose(attend(q, k, v, 3, {.mask = all, .scale = scale}), 0, 1e-4));
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace blindspot::nn
