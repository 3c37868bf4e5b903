#pragma once

#include "nn/diffusion/recompute.h"
#include "nn/scope.h"

namespace blindspot::nn {

struct FluxShape {
  /// FLUX.2 has no biases, gates its feed-forward layers, and makes one modulation for all blocks of a kind.
  bool second = false;
  std::int64_t heads = 0;
  std::int64_t head_width = 0;
  std::int64_t inner_width = 0;
  double epsilon = 1e-6;

  std::int64_t width() const { return heads * head_width; }
};

/// A norm whose shift and scale, each [batch, 1, width], come from the time.
Tensor modulated(const Tensor& tokens, const Tensor& shift, const Tensor& scale, double epsilon);

// In both blocks, a modulation is [batch, 1, n], and `turns` is [tokens, 1, head_width / 2]: the unit complex
// numbers by which the pairs of each token's queries and keys are rotated.

/// From {text, image, the text's modulation, the image's, turns} to {text, image}.
Block double_block(const Scope& scope, const FluxShape& shape);

/// From {tokens, modulation, turns} to {tokens}.
Block single_block(const Scope& scope, const FluxShape& shape);

}  // namespace blindspot::nn
