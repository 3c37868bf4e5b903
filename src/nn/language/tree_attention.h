#pragma once

#include "nn/language/pass.h"

namespace blindspot::nn {

/// Lets each row of a pass attend to the nodes that the pass names for it.
class TreeAttention {
 public:
  /// `group` query heads share each key head.
  TreeAttention(const Pass& pass, int group, const torch::TensorOptions& options);

  /// queries: [rows, heads, width]. keys, values: [nodes, key heads, width]. Returns [rows, heads × width].
  Tensor operator()(const Tensor& queries, const Tensor& keys, const Tensor& values) const;

 private:
  int group_;
  int block_;
  Tensor needed_;
  Tensor mask_;  ///< [blocks, 1, group × block, keys of a block]
};

}  // namespace blindspot::nn
