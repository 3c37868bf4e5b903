#pragma once

#include <map>
#include <string>
#include <vector>

#include "nn/weights.h"

namespace blindspot::nn {

/// Low-rank adaptation (Hu et al., arXiv:2106.09685): a projection W becomes W + scale · up · down.
/// With no updates, it leaves the model as it came.
struct Adapter {
  struct Update {
    Tensor down;  ///< [rank, inputs], PEFT's A. Float, whatever the model's type.
    Tensor up;    ///< [outputs, rank], PEFT's B.
  };
  /// A layer, and a projection's name within it, such as "self_attn.q_proj".
  using Place = std::pair<int, std::string>;

  double scale = 1;
  std::map<Place, Update> updates;

  /// The lowest layer that it changes. It must have updates.
  int first_layer() const { return updates.begin()->first.first; }

  /// Makes every matrix gather gradients, and returns them.
  std::vector<Tensor> trainable() {
    std::vector<Tensor> matrices;
    for (const auto& [place, update] : updates) {
      matrices.push_back(update.down.requires_grad_());
      matrices.push_back(update.up.requires_grad_());
    }
    return matrices;
  }
};

}  // namespace blindspot::nn
