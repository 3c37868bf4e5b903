#pragma once

#include <optional>

#include "nn/layers/linear.h"

namespace blindspot::nn {

struct AttendOptions {
  /// Broadcasts to [batch, heads, queries, keys]: true where a key counts, or else numbers to add to scores.
  Tensor mask;
  bool causal = false;          ///< Hides later keys. It cannot go with a mask.
  std::optional<double> scale;  ///< Of the scores; 1 / √(a head's width) unless given.
};

/// Multi-head attention without its projections, in the device's fused kernel. All four tensors are
/// [batch, tokens, heads × a head's width].
Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, std::int64_t heads,
              const AttendOptions& options = {});

/// What a checkpoint calls the four projections.
struct AttentionNames {
  std::string query = "q_proj";
  std::string key = "k_proj";
  std::string value = "v_proj";
  std::string output = "out_proj";
};

/// Multi-head attention with its projections, which may be any layers.
struct Attention {
  Layer query, key, value, output;
  std::int64_t heads = 1;

  /// The inputs of the first three projections, each [batch, tokens, width].
  Tensor operator()(const Tensor& queries, const Tensor& keys, const Tensor& values,
                    const AttendOptions& options = {}) const {
    return output(attend(query(queries), key(keys), value(values), heads, options));
  }
};

/// Attention in which every projection keeps the width, and is a `fast_linear`.
Attention attention(const Scope& scope, std::int64_t width, std::int64_t heads,
                    const AttentionNames& names = {});

}  // namespace blindspot::nn
