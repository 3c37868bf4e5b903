#include "nn/language/tree_attention.h"

namespace blindspot::nn {

TreeAttention::TreeAttention(const Pass& pass, int group, const torch::TensorOptions& options)
    : group_(group),
      block_(pass.mask.size(2)),
      needed_(pass.needed.to(options.device())),
      mask_(pass.mask.to(options).repeat({1, 1, group, 1})) {}

Tensor TreeAttention::operator()(const Tensor& queries, const Tensor& keys, const Tensor& values) const {
  const std::int64_t count = queries.size(0);
  const std::int64_t blocks = mask_.size(0);
  const std::int64_t key_heads = keys.size(1);
  const std::int64_t width = keys.size(2);
  const auto gather = [&](const Tensor& all) {
    return all.index_select(0, needed_).view({blocks, -1, key_heads, width}).transpose(1, 2);
  };
  // The query heads of a group become more rows of one head, so their keys need no copies.
  const Tensor rows = torch::constant_pad_nd(queries, {0, 0, 0, 0, 0, blocks * block_ - count})
                          .view({blocks, block_, key_heads, group_, width})
                          .permute({0, 2, 3, 1, 4})
                          .flatten(2, 3);
  return torch::scaled_dot_product_attention(rows, gather(keys), gather(values), mask_)
      .unflatten(2, {group_, block_})
      .permute({0, 3, 1, 2, 4})
      .reshape({blocks * block_, -1})
      .narrow(0, 0, count);
}

}  // namespace blindspot::nn
