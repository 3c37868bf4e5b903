#include "nn/layers/conv.h"

#include "nn/layers/winograd_conv.h"
#include "nn/trace.h"

namespace blindspot::nn {

Layer chain(std::vector<Layer> layers) {
  return [layers = std::move(layers)](const Tensor& input) {
    Tensor x = input;
    for (const Layer& layer : layers) x = layer(x);
    return x;
  };
}

Layer conv(const Scope& scope, const ConvShape& shape) {
  const Tensor filter = scope.parameter(
      "weight", {shape.out, shape.in / shape.groups, shape.kernel, shape.kernel}, fan_in_uniform());
  if (shape.stride != 1 || shape.groups != 1 || !suits_winograd(filter) || is_tracing()) {
    return [=](const Tensor& x) {
      return torch::conv2d(x, filter, {}, shape.stride, shape.kernel / 2, 1, shape.groups);
    };
  }
  if (scope.learns()) return [=](const Tensor& x) { return winograd_conv(x, filter); };
  return [packed = pack_filter(filter)](const Tensor& x) { return packed_conv(x, packed); };
}

Layer conv_norm(const Scope& scope, const ConvShape& shape, const NormOptions& options) {
  return chain({conv(scope / "conv", shape), BatchNorm(scope / "bn", shape.out, options)});
}

}  // namespace blindspot::nn
