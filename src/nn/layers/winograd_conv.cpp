#include "nn/layers/winograd_conv.h"

#include <ATen/Parallel.h>
#include <torch/autograd.h>

#include "nn/kernels/winograd.h"
#include "nn/parallel.h"

namespace blindspot::nn {
namespace {

using kernels::kPlanes;
using kernels::Operand;
using torch::autograd::AutogradContext;
using torch::autograd::tensor_list;

/// [kPlanes, tiles, channels]. A cache line between planes keeps them out of each other's cache sets.
Tensor empty_planes(std::int64_t tiles, std::int64_t channels) {
  return torch::empty_strided({kPlanes, tiles, channels}, {tiles * channels + 16, channels, 1});
}

kernels::Tiling tiling(const Tensor& maps, const Tensor& planes) {
  return {maps.data_ptr<float>(),   maps.size(0),     maps.size(2),    maps.size(3), maps.size(1),
          planes.data_ptr<float>(), planes.stride(0), planes.stride(1)};
}

Tensor spread(Operand operand, const Tensor& any_layout) {
  const Tensor maps = any_layout.contiguous(torch::MemoryFormat::ChannelsLast);
  const std::int64_t tiles =
      maps.size(0) * kernels::tiles_along(maps.size(2)) * kernels::tiles_along(maps.size(3));
  Tensor planes = empty_planes(tiles, maps.size(1));
  kernels::spread(operand, tiling(maps, planes));
  return planes;
}

Tensor collect(Operand operand, const Tensor& planes, std::int64_t count, std::int64_t height,
               std::int64_t width) {
  Tensor maps = torch::empty({count, planes.size(2), height, width}, planes.options(),
                             torch::MemoryFormat::ChannelsLast);
  kernels::collect(operand, tiling(maps, planes));
  return maps;
}

/// The product of each pair of planes. They are small, so a thread takes whole products.
Tensor multiply_planes(const Tensor& left, const Tensor& right) {
  Tensor product = empty_planes(left.size(1), right.size(2));
  const std::vector<Tensor> lefts = left.unbind(), rights = right.unbind();
  std::vector<Tensor> products = product.unbind();
  at::parallel_for(0, kPlanes, 1, [&](std::int64_t begin, std::int64_t end) {
    const at::AutoDispatchBelowADInplaceOrView plain;
    for (std::int64_t plane = begin; plane < end; ++plane)
      at::mm_out(products[plane], lefts[plane], rights[plane]);
  });
  return product;
}

/// The backward pass reuses both transforms of the forward one, and one of its own serves both gradients.
struct WinogradConv : torch::autograd::Function<WinogradConv> {
  static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& filter) {
    const Tensor inputs = spread(Operand::input, x);
    const Tensor filters = spread(Operand::filter, filter);
    context->save_for_backward({inputs, filters});
    return collect(Operand::output, multiply_planes(inputs, filters.mT()), x.size(0), x.size(2), x.size(3));
  }

  static tensor_list backward(AutogradContext* context, const tensor_list& gradients) {
    const tensor_list saved = context->get_saved_variables();
    const Tensor& dy = gradients[0];
    const Tensor outputs = spread(Operand::output, dy);
    tensor_list result(2);
    if (context->needs_input_grad(0)) {
      result[0] =
          collect(Operand::input, multiply_planes(outputs, saved[1]), dy.size(0), dy.size(2), dy.size(3));
    }
    if (context->needs_input_grad(1)) {
      result[1] = collect(Operand::filter, multiply_planes(outputs.mT(), saved[0]), dy.size(1), 3, 3);
    }
    return result;
  }
};

}  // namespace

bool suits_winograd(const Tensor& filter) {
  const auto wide = [](std::int64_t channels) { return channels >= 16 && channels % 8 == 0; };
  return filter.is_cpu() && filter.size(2) == 3 && filter.size(3) == 3 && wide(filter.size(0)) &&
         wide(filter.size(1));
}

Tensor winograd_conv(const Tensor& x, const Tensor& filter) {
  return WinogradConv::apply(x, filter);
}

std::vector<PackedLinear> pack_filter(const Tensor& filter) {
  const std::vector<Tensor> planes = spread(Operand::filter, filter.detach()).unbind();
  return {planes.begin(), planes.end()};
}

Tensor packed_conv(const Tensor& x, const std::vector<PackedLinear>& packed) {
  TORCH_CHECK(!x.requires_grad(), "a frozen convolution cannot follow a layer that learns");
  TORCH_CHECK(x.size(1) == packed[0].in(), "the maps do not fit the filter");
  const Tensor inputs = spread(Operand::input, x);
  const Tensor outputs = empty_planes(inputs.size(1), packed[0].out());
  const float* from = inputs.data_ptr<float>();
  float* to = outputs.data_ptr<float>();
  for_each_index(kPlanes, [&](std::int64_t plane) {
    packed[plane].apply({inputs.size(1), from + plane * inputs.stride(0), inputs.stride(1)}, nullptr,
                        to + plane * outputs.stride(0));
  });
  return collect(Operand::output, outputs, x.size(0), x.size(2), x.size(3));
}

}  // namespace blindspot::nn
