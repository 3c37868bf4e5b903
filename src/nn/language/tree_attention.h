#pragma once

#include <span>

#include "nn/language/token_tree.h"
#include "nn/weights.h"

namespace blindspot::nn {

/// `values` as a tensor to index with.
Tensor index_tensor(std::span<const int> values, torch::Device device);

/// Lets each node of a pass attend to itself and its ancestors. Neighbouring nodes form a block, which reads
/// only the keys that one of them needs, so the cost of a node does not grow with the tree.
class TreeAttention {
 public:
  /// `group` query heads share each key head.
  TreeAttention(const Pass& pass, int group, const torch::TensorOptions& options);

  /// queries: [nodes of the pass, heads, width]. keys, values: [nodes up to its end, key heads, width].
  /// Returns [nodes of the pass, heads × width].
  Tensor operator()(const Tensor& queries, const Tensor& keys, const Tensor& values) const;

 private:
  int group_;
  int block_;
  Tensor needed_;  ///< [blocks × keys of a block]: their nodes.
  Tensor mask_;    ///< [blocks, 1, group × block, keys of a block]: 0 or -inf.
};

}  // namespace blindspot::nn
