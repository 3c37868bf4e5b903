#include "nn/layers/attention.h"

#include "core/error.h"

namespace blindspot::nn {

Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, std::int64_t heads,
              const AttendOptions& options) {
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
