#include "nn/diffusion/layers.h"

#include "core/error.h"
#include "nn/layers/winograd_conv.h"

namespace blindspot::nn {
namespace {

/// On fewer cells than this, transforming the filter costs more than Winograd's method saves.
constexpr std::int64_t kLeastWinogradCells = 256;

}  // namespace

Layer map_conv(const Scope& scope, std::int64_t in, std::int64_t out, const ConvOptions& options) {
  const Tensor filter =
      scope.parameter("weight", {out, in, options.kernel, options.kernel}, fan_in_uniform());
  const Tensor bias = options.biased ? scope.parameter("bias", {out}, filled(0)) : Tensor();
  const bool winograd = options.stride == 1 && options.padded && suits_winograd(filter);
  return [=](const Tensor& x) {
    if (!winograd || x.size(2) * x.size(3) < kLeastWinogradCells)
      return torch::conv2d(x, filter, bias, options.stride, options.padded ? options.kernel / 2 : 0);
    Tensor y = winograd_conv(x, filter);
    if (bias.defined()) y.add_(bias.view({-1, 1, 1}));
    return y;
  };
}

Layer group_norm(const Scope& scope, std::int64_t width, const Groups& groups) {
  if (width % groups.count != 0) throw Error("{} channels do not make {} groups", width, groups.count);
  const Tensor weight = scope.parameter("weight", {width}, filled(1));
  const Tensor bias = scope.parameter("bias", {width}, filled(0));
  return [=](const Tensor& x) { return torch::group_norm(x, groups.count, weight, bias, groups.epsilon); };
}

Layer activated_conv(const Scope& norm, const Scope& conv, std::int64_t in, std::int64_t out,
                     const Groups& groups) {
  return chain({group_norm(norm, in, groups), nonlinearity("silu"), map_conv(conv, in, out)});
}

Residual::Residual(const Scope& scope, std::int64_t in, std::int64_t out, const Groups& groups,
                   std::int64_t time_width)
    : first_(activated_conv(scope / "norm1", scope / "conv1", in, out, groups)),
      second_(activated_conv(scope / "norm2", scope / "conv2", out, out, groups)),
      time_(time_width > 0 ? linear(scope / "time_emb_proj", time_width, out) : Layer()),
      shortcut_(in == out ? chain({}) : map_conv(scope / "conv_shortcut", in, out, {.kernel = 1})) {}

Tensor Residual::operator()(const Tensor& maps, const Tensor& time) const {
  const Tensor inner = first_(maps);
  if (time_) inner.add_(time_(time).unflatten(1, {-1, 1, 1}));
  return second_(inner).add_(shortcut_(maps));
}

Tensor sinusoids(const Tensor& values, std::int64_t width) {
  const std::int64_t half = width / 2;
  const Tensor exponents = -std::log(10000) * torch::arange(half, values.options()) / half;
  const Tensor angles = torch::outer(values, exponents.exp());
  return torch::cat({angles.cos(), angles.sin()}, 1);
}

Layer embedder(const Scope& scope, std::int64_t in, std::int64_t out, bool biased) {
  return chain({linear(scope / "linear_1", in, out, biased), nonlinearity("silu"),
                linear(scope / "linear_2", out, out, biased)});
}

}  // namespace blindspot::nn
