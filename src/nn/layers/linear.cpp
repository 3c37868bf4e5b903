#include "nn/layers/linear.h"

#include "core/error.h"
#include "nn/layers/packed_linear.h"

namespace blindspot::nn {

Layer linear(const Scope& scope, std::int64_t in, std::int64_t out, bool biased) {
  const Tensor weight = scope.parameter("weight", {out, in}, fan_in_uniform());
  const Tensor bias = biased ? scope.parameter("bias", {out}, filled(0)) : Tensor();
  return [=](const Tensor& x) { return torch::linear(x, weight, bias); };
}

Layer fast_linear(const Scope& scope, std::int64_t in, std::int64_t out, const std::string& activation) {
  const Layer then = activation.empty() ? chain({}) : nonlinearity(activation);
  const Tensor weight = scope.parameter("weight", {out, in}, fan_in_uniform());
  if (!suits_packing(weight)) return chain({linear(scope, in, out), then});
  const Tensor bias = scope.parameter("bias", {out}, filled(0));
  if (activation == "relu") return PackedLinear(weight, bias, Activation::relu);
  return chain({PackedLinear(weight, bias), then});
}

Layer layer_norm(const Scope& scope, std::int64_t width, double epsilon) {
  const Tensor weight = scope.parameter("weight", {width}, filled(1));
  const Tensor bias = scope.parameter("bias", {width}, filled(0));
  return [=](const Tensor& x) { return torch::layer_norm(x, {width}, weight, bias, epsilon); };
}

Layer nonlinearity(const std::string& name) {
  if (name == "relu") return [](const Tensor& x) { return x.relu_(); };
  if (name == "silu") return [](Tensor x) { return torch::silu_(x); };
  if (name == "gelu") return [](Tensor x) { return torch::gelu_(x); };
  if (name == "gelu_pytorch_tanh" || name == "gelu_new")
    return [](Tensor x) { return torch::gelu_(x, "tanh"); };
  if (name == "quick_gelu") return [](const Tensor& x) { return x * (x * 1.702).sigmoid_(); };
  throw Error("the activation {} is not supported", name);
}

}  // namespace blindspot::nn
