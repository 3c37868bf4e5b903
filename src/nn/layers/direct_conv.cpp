#include "nn/layers/direct_conv.h"

#include "nn/parallel.h"

namespace blindspot::nn {
namespace {

/// [batch, height, width, channels], dense, within a border of zeros.
Tensor bordered(const Tensor& maps, std::int64_t border) {
  Tensor cells = maps.permute({0, 2, 3, 1}).contiguous();
  if (border == 0) return cells;
  const std::int64_t height = cells.size(1), line = cells.size(2) * cells.size(3),
                     edge = border * cells.size(3);
  Tensor padded =
      torch::empty({cells.size(0), height + 2 * border, cells.size(2) + 2 * border, cells.size(3)});
  const float* from = cells.data_ptr<float>();
  float* to = padded.data_ptr<float>();
  for_each_index(padded.size(0) * padded.size(1), [&, lines = padded.size(1)](std::int64_t index) {
    const std::int64_t y = index % lines - border;
    float* at = std::fill_n(to + index * (line + 2 * edge), edge, 0.F);
    at = y < 0 || y >= height ? std::fill_n(at, line, 0.F)
                              : std::copy_n(from + (index / lines * height + y) * line, line, at);
    std::fill_n(at, edge, 0.F);
  });
  return padded;
}

}  // namespace

DirectConv::DirectConv(const Tensor& filter, const Tensor& bias, std::int64_t stride, Activation activation)
    : side_(filter.size(2)),
      stride_(stride),
      product_(filter.permute({0, 2, 3, 1}).flatten(1), bias, activation) {}

Tensor DirectConv::operator()(const Tensor& x, const Tensor& residual) const {
  TORCH_CHECK(!x.requires_grad(), "a frozen convolution cannot follow a layer that learns");
  const Tensor cells = bordered(x, side_ / 2);
  const std::int64_t channels = cells.size(3), line = cells.size(2) * channels;
  const std::int64_t height = (cells.size(1) - side_) / stride_ + 1,
                     width = (cells.size(2) - side_) / stride_ + 1;
  const Tensor y = torch::empty({x.size(0), height, width, product_.out()});
  const Tensor added = residual.defined() ? bordered(residual, 0) : residual;
  TORCH_CHECK(side_ * side_ * channels == product_.in() && (!added.defined() || added.sizes() == y.sizes()),
              "shapes do not fit");

  std::vector<std::int64_t> starts(x.size(0) * height * width);
  auto start = starts.begin();
  for (std::int64_t top = 0; top < x.size(0) * height; ++top) {
    const std::int64_t first = (top / height * cells.size(1) + top % height * stride_) * line;
    for (std::int64_t left = 0; left < width; ++left) *start++ = first + left * stride_ * channels;
  }
  product_.apply({std::ssize(starts), cells.data_ptr<float>(), 0, starts.data(), side_, line},
                 added.defined() ? added.data_ptr<float>() : nullptr, y.data_ptr<float>());
  return y.permute({0, 3, 1, 2});
}

}  // namespace blindspot::nn
