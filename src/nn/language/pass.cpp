#include "nn/language/pass.h"

#include <bit>
#include <unordered_map>

namespace blindspot::nn {

constexpr int kBlock = 32;

Tensor index_tensor(std::span<const int> values, torch::Device device) {
  return torch::tensor(at::ArrayRef(values.data(), values.size()), torch::kLong).to(device);
}

Pass pass_over(const TokenTree& tree, int begin, int end, Sizes sizes) {
  const auto sized = [&](int count) -> int {
    return sizes == Sizes::exact ? count : std::bit_ceil<unsigned>(std::max(count, kBlock));
  };
  const int rows = sized(end - begin), block = std::min(kBlock, rows), blocks = (rows + block - 1) / block;
  const auto node_in = [&](int row) { return std::min(begin + row, end - 1); };
  const auto for_each_link = [&](const auto& visit) {
    for (int row = 0; row < blocks * block; ++row) {
      const int query = node_in(row);
      const int nearest = tree[query].padding ? tree[query].parent : query;
      for (int key = nearest; key != TokenTree::kRoot; key = tree[key].parent) visit(row, key);
    }
  };

  std::vector<std::unordered_map<int, int>> columns(blocks);
  int keys = 0;
  for_each_link([&](int row, int key) {
    auto& own = columns[row / block];
    keys = std::max(keys, own.try_emplace(key, own.size()).first->second + 1);
  });
  keys = sized(keys);

  std::vector<int> needed(blocks * keys);
  const Tensor mask = torch::full({blocks, 1, block, keys}, -INFINITY, torch::kFloat);
  auto* cells = mask.data_ptr<float>();
  for_each_link([&](int row, int key) {
    const int column = columns[row / block][key];
    needed[row / block * keys + column] = key;
    cells[std::int64_t{row} * keys + column] = 0;
  });

  std::vector<int> nodes, tokens, positions;
  for (int row = 0; row < rows; ++row) {
    const TokenTree::Node& node = tree[nodes.emplace_back(node_in(row))];
    tokens.push_back(node.token);
    positions.push_back(node.position);
  }
  return {index_tensor(nodes, torch::kCPU), index_tensor(tokens, torch::kCPU),
          index_tensor(positions, torch::kCPU), index_tensor(needed, torch::kCPU), mask};
}

}  // namespace blindspot::nn
