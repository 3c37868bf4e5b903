#include "nn/layers/attention.h"

#include "core/error.h"
#include "nn/kernels/attention.h"
#include "nn/layers/packed_linear.h"
#include "nn/parallel.h"

namespace blindspot::nn {
namespace {

/// Keys and values are laid out once for all queries. libtorch's kernel does so for every few.
Tensor attend_packed(const Tensor& any_queries, const Tensor& keys, const Tensor& values, std::int64_t heads,
                     std::optional<double> scale) {
  const Tensor queries = any_queries.contiguous();
  const Tensor key_panels = to_panels(keys.unflatten(2, {heads, -1}).permute({0, 2, 3, 1}));
  const Tensor value_panels = to_panels(values.unflatten(2, {heads, -1}).transpose(1, 2));
  Tensor y = torch::empty({queries.size(0), queries.size(1), values.size(2)});
  const std::int64_t width = queries.size(2) / heads, value_width = values.size(2) / heads;
  const std::int64_t blocks = (queries.size(1) - 1) / kernels::kQueriesAtOnce + 1;
  for_each_index(queries.size(0) * heads * blocks, [&](std::int64_t task) {
    const std::int64_t item = task / blocks / heads, head = task / blocks % heads;
    const auto at = [&](const Tensor& all, std::int64_t head_step) {
      return all.data_ptr<float>() + item * all.stride(0) + head * head_step;
    };
    kernels::attend({queries.size(1), keys.size(1), width, value_width, at(queries, width), queries.size(2),
                     at(key_panels, key_panels.stride(1)), at(value_panels, value_panels.stride(1)),
                     static_cast<float>(scale.value_or(1 / std::sqrt(width))), at(y, value_width), y.size(2)},
                    task % blocks * kernels::kQueriesAtOnce);
  });
  return y;
}

}  // namespace

Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, std::int64_t heads,
              const AttendOptions& options) {
  TORCH_CHECK(keys.size(0) == queries.size(0) && keys.size(2) == queries.size(2) &&
                  keys.sizes().slice(0, 2) == values.sizes().slice(0, 2),
              "shapes do not fit");
  if (!options.mask.defined() && !options.causal && queries.size(1) >= kernels::kQueriesAtOnce &&
      std::ranges::all_of(std::array{queries, keys, values}, suits_packing)) {
    return attend_packed(queries, keys, values, heads, options.scale);
  }
  const auto by_head = [&](const Tensor& x) { return x.unflatten(2, {heads, -1}).transpose(1, 2); };
  const auto mask = options.mask.defined() ? std::optional(options.mask) : std::nullopt;
  return torch::scaled_dot_product_attention(by_head(queries), by_head(keys), by_head(values), mask,
                                             /*dropout_p=*/0, options.causal, options.scale)
      .transpose(1, 2)
      .flatten(2);
}

Attention attention(const Scope& scope, std::int64_t width, std::int64_t heads, const AttentionNames& names) {
  if (width % heads != 0) throw Error("a width of {} cannot be shared among {} heads", width, heads);
  const auto projection = [&](const std::string& name) { return fast_linear(scope / name, width, width); };
  return {projection(names.query), projection(names.key), projection(names.value), projection(names.output),
          heads};
}

}  // namespace blindspot::nn
