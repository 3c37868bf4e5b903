#pragma once

#include <span>

#include "nn/language/token_tree.h"
#include "nn/weights.h"

namespace blindspot::nn {

/// `values` as a tensor to index with.
Tensor index_tensor(std::span<const int> values, torch::Device device);

/// Nodes of a tree that are computed in one go, a row each. Neighbouring rows form a block, which reads only
/// the keys that one of them needs, so the cost of a node does not grow with the tree.
struct Pass {
  Tensor nodes, tokens, positions;  ///< [rows]
  Tensor needed;                    ///< [blocks × keys of a block]: their nodes.
  Tensor mask;                      ///< [blocks, 1, rows of a block, keys of a block]: 0 or -inf.
};

/// With `rounded`, rows and keys come in powers of two, so that few shapes occur. Spare rows repeat the last.
enum class Sizes : std::uint8_t { exact, rounded };

/// The nodes from `begin` up to `end`, on the CPU. Each attends to itself and its ancestors.
Pass pass_over(const TokenTree& tree, int begin, int end, Sizes sizes = Sizes::exact);

}  // namespace blindspot::nn
