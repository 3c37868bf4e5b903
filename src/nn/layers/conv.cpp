#include "nn/layers/conv.h"

#include "nn/layers/direct_conv.h"
#include "nn/layers/winograd_conv.h"
#include "nn/trace.h"

namespace blindspot::nn {
namespace {

Tensor filter_of(const Scope& scope, const ConvShape& shape) {
  return scope.parameter("weight", {shape.out, shape.in / shape.groups, shape.kernel, shape.kernel},
                         fan_in_uniform());
}

bool takes_winograd(const Tensor& filter, const ConvShape& shape) {
  return shape.stride == 1 && shape.groups == 1 && suits_winograd(filter) && !is_tracing();
}

}  // namespace

Layer chain(std::vector<Layer> layers) {
  return [layers = std::move(layers)](const Tensor& input) {
    Tensor x = input;
    for (const Layer& layer : layers) x = layer(x);
    return x;
  };
}

Layer conv(const Scope& scope, const ConvShape& shape) {
  const Tensor filter = filter_of(scope, shape);
  if (!takes_winograd(filter, shape)) {
    return [=](const Tensor& x) {
      return torch::conv2d(x, filter, {}, shape.stride, shape.kernel / 2, 1, shape.groups);
    };
  }
  if (scope.learns()) return [=](const Tensor& x) { return winograd_conv(x, filter); };
  return [packed = pack_filter(filter)](const Tensor& x) { return packed_conv(x, packed); };
}

NormedConv normed_conv(const Scope& conv_scope, const Scope& norm_scope, const ConvShape& shape,
                       const NormOptions& options) {
  const Tensor filter = filter_of(conv_scope, shape);
  const BatchNorm norm(norm_scope, shape.out, options);
  if (shape.groups == 1 && suits_packing(filter) && !takes_winograd(filter, shape))
    return DirectConv(filter * norm.scale().view({-1, 1, 1, 1}), norm.shift(), shape.stride,
                      options.activation);
  return [norm, convolve = conv(conv_scope, shape)](const Tensor& x, const Tensor& residual) {
    return norm(convolve(x), residual);
  };
}

Layer without_residual(const NormedConv& layer) {
  return [layer](const Tensor& x) { return layer(x, {}); };
}

Layer conv_norm(const Scope& scope, const ConvShape& shape, const NormOptions& options) {
  return without_residual(normed_conv(scope / "conv", scope / "bn", shape, options));
}

}  // namespace blindspot::nn
