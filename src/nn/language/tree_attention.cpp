#include "nn/language/tree_attention.h"

#include <unordered_map>

namespace blindspot::nn {

constexpr int kBlock = 32;

Tensor index_tensor(std::span<const int> values, torch::Device device) {
  return torch::tensor(at::ArrayRef(values.data(), values.size()), torch::kLong).to(device);
}

TreeAttention::TreeAttention(const Pass& pass, int group, const torch::TensorOptions& options)
    : group_(group), block_(std::min(kBlock, pass.end - pass.begin)) {
  const int blocks = (pass.end - pass.begin + block_ - 1) / block_;
  // The last block is filled up with copies of the last node.
  const auto for_each_link = [&](const auto& visit) {
    for (int row = 0; row < blocks * block_; ++row) {
      const int query = std::min(pass.begin + row, pass.end - 1);
      const int nearest = pass.tree[query].padding ? pass.tree[query].parent : query;
      for (int key = nearest; key != TokenTree::kRoot; key = pass.tree[key].parent) visit(row, key);
    }
  };

  std::vector<std::unordered_map<int, int>> columns(blocks);
  int keys = 0;
  for_each_link([&](int row, int key) {
    auto& own = columns[row / block_];
    keys = std::max(keys, own.try_emplace(key, own.size()).first->second + 1);
  });

  std::vector<int> needed(blocks * keys);
  const Tensor mask = torch::full({blocks, 1, block_, keys}, -INFINITY, torch::kFloat);
  auto* cells = mask.data_ptr<float>();
  for_each_link([&](int row, int key) {
    const int column = columns[row / block_][key];
    needed[row / block_ * keys + column] = key;
    cells[std::int64_t{row} * keys + column] = 0;
  });
  needed_ = index_tensor(needed, options.device());
  mask_ = mask.to(options).repeat({1, 1, group, 1});
}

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
