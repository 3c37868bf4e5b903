#include "nn/layers/packed_linear.h"

#include "nn/trace.h"

namespace blindspot::nn {

bool suits_packing(const Tensor& tensor) {
  return tensor.is_cpu() && tensor.dtype() == torch::kFloat && !tensor.requires_grad() && !is_tracing();
}

Tensor to_panels(const Tensor& matrices) {
  const std::int64_t width = kernels::panel_width(), spare = (width - matrices.size(-1) % width) % width;
  const Tensor whole = spare == 0 ? matrices : torch::constant_pad_nd(matrices, {0, spare});
  return whole.unflatten(-1, {-1, width}).transpose(-2, -3).contiguous();
}

PackedLinear::PackedLinear(const Tensor& weight, const Tensor& bias, Activation activation)
    : in_(weight.size(1)),
      out_(weight.size(0)),
      panels_(to_panels(weight.t())),
      bias_(bias.defined() ? to_panels(bias.unsqueeze(0)) : bias),
      activation_(activation) {}

Tensor PackedLinear::operator()(const Tensor& x, const Tensor& residual) const {
  TORCH_CHECK(!x.requires_grad(), "a frozen layer cannot follow one that learns");
  std::vector<std::int64_t> shape = x.sizes().vec();
  shape.back() = out_;
  TORCH_CHECK(x.size(-1) == in_ && (!residual.defined() || residual.sizes() == shape), "shapes do not fit");
  const Tensor rows = x.contiguous(), added = residual.defined() ? residual.contiguous() : residual;
  Tensor y = torch::empty(shape);
  apply({rows.numel() / in_, rows.data_ptr<float>(), in_},
        added.defined() ? added.data_ptr<float>() : nullptr, y.data_ptr<float>());
  return y;
}

void PackedLinear::apply(const kernels::Rows& x, const float* residual, float* y) const {
  kernels::multiply({x, in_, out_, panels_.data_ptr<float>(), y,
                     bias_.defined() ? bias_.data_ptr<float>() : nullptr, residual, activation_});
}

}  // namespace blindspot::nn
