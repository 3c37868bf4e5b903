#include "nn/layers/packed_linear.h"

#include "nn/trace.h"

namespace blindspot::nn {

bool suits_packing(const Tensor& weight) {
  return weight.is_cpu() && weight.dtype() == torch::kFloat && !weight.requires_grad() && !is_tracing();
}

PackedLinear::PackedLinear(const Tensor& weight, const Tensor& bias, Activation activation)
    : in_(weight.size(1)), out_(weight.size(0)), activation_(activation) {
  const std::int64_t width = kernels::panel_width(), spare = (width - out_ % width) % width;
  const Tensor whole = spare == 0 ? weight : torch::constant_pad_nd(weight, {0, 0, 0, spare});
  panels_ = whole.unflatten(0, {-1, width}).mT().contiguous();
  bias_ = torch::constant_pad_nd(bias.defined() ? bias : torch::zeros(out_), {0, spare});
}

Tensor PackedLinear::operator()(const Tensor& x, const Tensor& residual) const {
  TORCH_CHECK(!x.requires_grad(), "a frozen layer cannot follow one that learns");
  std::vector<std::int64_t> shape = x.sizes().vec();
  shape.back() = out_;
  TORCH_CHECK(x.size(-1) == in_ && (!residual.defined() || residual.sizes() == shape), "shapes do not fit");
  const Tensor rows = x.contiguous(), added = residual.defined() ? residual.contiguous() : residual;
  Tensor y = torch::empty(shape);
  apply({rows.numel() / in_, rows.data_ptr<float>()}, added.defined() ? added.data_ptr<float>() : nullptr,
        y.data_ptr<float>());
  return y;
}

void PackedLinear::apply(const kernels::Rows& x, const float* residual, float* y) const {
  kernels::multiply(
      {x, in_, out_, panels_.data_ptr<float>(), bias_.data_ptr<float>(), residual, activation_, y});
}

}  // namespace blindspot::nn
