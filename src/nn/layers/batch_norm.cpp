#include "nn/layers/batch_norm.h"

#include <torch/autograd.h>

#include "nn/trace.h"

namespace blindspot::nn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::tensor_list;

Tensor channels_last(const Tensor& maps) {
  return maps.defined() ? maps.contiguous(torch::MemoryFormat::ChannelsLast) : maps;
}

float* data(const Tensor& tensor) {
  return tensor.defined() ? tensor.data_ptr<float>() : nullptr;
}

std::int64_t rows_of(const Tensor& x) {
  return x.numel() / x.size(1);
}

kernels::Affine affine(const Tensor& x, const Tensor& scale, const Tensor& shift, const Tensor& residual,
                       Activation activation) {
  return {rows_of(x), x.size(1), data(x), data(scale), data(shift), data(residual), activation};
}

/// Two sums per channel, in double precision, from a kernel that takes them by blocks.
template <typename Kernel>
std::array<std::vector<double>, 2> sum_blocks(const Tensor& x, Kernel kernel) {
  const std::int64_t channels = x.size(1);
  std::vector<float> blocks(kernels::blocks_of(rows_of(x)) * 2 * channels);
  kernel(blocks.data());
  std::array sums{std::vector<double>(channels), std::vector<double>(channels)};
  for (std::size_t line = 0; line < blocks.size() / channels; ++line) {
    for (std::int64_t c = 0; c < channels; ++c) sums[line % 2][c] += blocks[line * channels + c];
  }
  return sums;
}

}  // namespace

struct BatchNorm::Learning : torch::autograd::Function<Learning> {
  static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight, const Tensor& bias,
                        const std::optional<Tensor>& added, const BatchNorm* layer) {
    const std::int64_t channels = x.size(1);
    const double rows = rows_of(x);
    const auto sums =
        sum_blocks(x, [&](float* out) { kernels::moments(data(x), rows_of(x), channels, out); });

    const Tensor scale = torch::empty(channels), shift = torch::empty(channels);
    const Tensor means = torch::empty(channels), inverse_deviations = torch::empty(channels);
    const NormOptions& options = layer->options_;
    for (std::int64_t c = 0; c < channels; ++c) {
      const double mean = data(means)[c] = sums[0][c] / rows;
      const double variance = std::max(0.0, sums[1][c] / rows - mean * mean);
      data(inverse_deviations)[c] = 1 / std::sqrt(variance + options.epsilon);
      data(scale)[c] = data(weight)[c] * data(inverse_deviations)[c];
      data(shift)[c] = data(bias)[c] - mean * data(scale)[c];
      float& stored_mean = data(layer->mean_)[c];
      float& stored_variance = data(layer->variance_)[c];
      stored_mean += options.momentum * (mean - stored_mean);
      stored_variance += options.momentum * (variance * rows / std::max(1.0, rows - 1) - stored_variance);
    }

    const Tensor residual = added.value_or(Tensor());
    context->save_for_backward({x, scale, shift, residual, means, inverse_deviations});
    context->saved_data["activation"] = static_cast<int>(options.activation);
    Tensor y = torch::empty_like(x);
    kernels::activate(affine(x, scale, shift, residual, options.activation), data(y));
    return y;
  }

  // With x̂ the normalised input, dx = scale · (dz − mean(dz) − x̂ · mean(dz · x̂)), which is linear in dz and
  // x.
  static tensor_list backward(AutogradContext* context, const tensor_list& gradients) {
    const tensor_list saved = context->get_saved_variables();
    const Tensor &x = saved[0], &scale = saved[1], &shift = saved[2], &residual = saved[3];
    const auto activation = static_cast<Activation>(context->saved_data["activation"].toInt());
    const Tensor dy = channels_last(gradients[0]);
    const Tensor dz = torch::empty_like(x);
    const auto sums = sum_blocks(x, [&](float* out) {
      kernels::activate_backward(affine(x, scale, shift, residual, activation), data(dy), data(dz), out);
    });

    const std::int64_t channels = x.size(1);
    const double rows = rows_of(x);
    const Tensor dweight = torch::empty(channels), dbias = torch::empty(channels);
    const Tensor slope = torch::empty(channels), offset = torch::empty(channels);
    for (std::int64_t c = 0; c < channels; ++c) {
      const double mean = data(saved[4])[c];
      const double inverse_deviation = data(saved[5])[c];
      data(dbias)[c] = sums[0][c];
      data(dweight)[c] = (sums[1][c] - mean * sums[0][c]) * inverse_deviation;
      data(slope)[c] = -data(scale)[c] * inverse_deviation * data(dweight)[c] / rows;
      data(offset)[c] = -data(scale)[c] * sums[0][c] / rows - data(slope)[c] * mean;
    }
    const Tensor dx = residual.defined() ? torch::empty_like(x) : dz;
    kernels::combine(affine(x, slope, offset, {}, Activation::none), data(dz), data(scale), data(dx));
    return {dx, dweight, dbias, residual.defined() ? dz : Tensor(), Tensor()};
  }
};

BatchNorm::BatchNorm(const Scope& scope, std::int64_t channels, const NormOptions& options)
    : options_(options),
      learns_(scope.learns()),
      weight_(scope.parameter("weight", {channels}, filled(1))),
      bias_(scope.parameter("bias", {channels}, filled(0))),
      mean_(scope.buffer("running_mean", {channels}, filled(0))),
      variance_(scope.buffer("running_var", {channels}, filled(1))) {
  if (learns_) return;
  scale_ = weight_ * (variance_ + options.epsilon).rsqrt();
  shift_ = bias_ - mean_ * scale_;
}

Tensor BatchNorm::operator()(const Tensor& x, const Tensor& residual) const {
  if (!x.is_cpu() || x.size(1) % 8 != 0 || (!learns_ && x.requires_grad()) || is_tracing())
    return plain(x, residual);
  Tensor maps = channels_last(x);
  const Tensor added = channels_last(residual);
  if (learns_) {
    return Learning::apply(maps, weight_, bias_, added.defined() ? std::optional(added) : std::nullopt, this);
  }
  kernels::activate(affine(maps, scale_, shift_, added, options_.activation), data(maps));
  return maps;
}

Tensor BatchNorm::plain(const Tensor& x, const Tensor& residual) const {
  Tensor z =
      torch::batch_norm(x, weight_, bias_, mean_, variance_, learns_, options_.momentum, options_.epsilon,
                        /*cudnn_enabled=*/true);
  if (residual.defined()) z = z + residual;
  if (options_.activation == Activation::relu) return z.relu();
  return options_.activation == Activation::silu ? torch::silu(z) : z;
}

}  // namespace blindspot::nn
