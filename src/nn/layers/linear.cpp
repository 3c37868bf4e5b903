#include "nn/layers/linear.h"

#include "core/error.h"
#include "nn/layers/packed_linear.h"

namespace blindspot::nn {
namespace {

Activation activation_called(const std::string& name) {
  using enum Activation;
  static const std::map<std::string, Activation> kNames{
      {"relu", relu},          {"silu", silu},
      {"gelu", gelu},          {"gelu_pytorch_tanh", gelu_tanh},
      {"gelu_new", gelu_tanh}, {"quick_gelu", quick_gelu}};
  if (!kNames.contains(name)) throw Error("the activation {} is not supported", name);
  return kNames.at(name);
}

Layer plain(Activation activation) {
  return [=](Tensor x) -> Tensor {
    switch (activation) {
      case Activation::none:
        break;
      case Activation::relu:
        return x.relu_();
      case Activation::silu:
        return torch::silu_(x);
      case Activation::gelu:
        return torch::gelu_(x);
      case Activation::gelu_tanh:
        return torch::gelu_(x, "tanh");
      case Activation::quick_gelu:
        return x * (x * 1.702).sigmoid_();
    }
    return x;
  };
}

}  // namespace

Layer linear(const Scope& scope, std::int64_t in, std::int64_t out, bool biased) {
  const Tensor weight = scope.parameter("weight", {out, in}, fan_in_uniform());
  const Tensor bias = biased ? scope.parameter("bias", {out}, filled(0)) : Tensor();
  return [=](const Tensor& x) { return torch::linear(x, weight, bias); };
}

Layer fast_linear(const Scope& scope, std::int64_t in, std::int64_t out, const std::string& activation) {
  const Activation fused = activation.empty() ? Activation::none : activation_called(activation);
  const Tensor weight = scope.parameter("weight", {out, in}, fan_in_uniform());
  if (!suits_packing(weight)) return chain({linear(scope, in, out), plain(fused)});
  const Tensor bias = scope.parameter("bias", {out}, filled(0));
  return PackedLinear(weight, bias, fused);
}

Layer layer_norm(const Scope& scope, std::int64_t width, double epsilon) {
  const Tensor weight = scope.parameter("weight", {width}, filled(1));
  const Tensor bias = scope.parameter("bias", {width}, filled(0));
  return [=](const Tensor& x) { return torch::layer_norm(x, {width}, weight, bias, epsilon); };
}

Layer nonlinearity(const std::string& name) {
  return plain(activation_called(name));
}

}  // namespace blindspot::nn
