#pragma once

#include "nn/layers/encoder.h"

namespace blindspot::nn {

/// From [batch, height, width, channels] to [batch, squares, side × side × channels], row by row.
/// What fills no whole square is left out.
Tensor squares_of(const Tensor& grid, std::int64_t side);

struct VitConfig {
  enum class Family { clip, dinov2, siglip };

  Family family = Family::clip;
  EncoderConfig encoder;
  int patch = 0;
  int stored_side = 0;  ///< In pixels: the size of image that its stored positions are for.
  int side = 0;         ///< The size of image that it is to look at.
};

/// The vision transformer (Dosovitskiy et al., arXiv:2010.11929), under transformers' tensor names.
class Vit {
 public:
  Vit(const Scope& scope, const VitConfig& config);

  /// From standardised images, [batch, 3, side, side], to [batch, tokens, width] after the last norm.
  /// SigLIP gives a token for each patch, and the others only their class token.
  Tensor operator()(const Tensor& images) const;

 private:
  int patch_;
  Tensor filter_;       ///< [width, patch × patch × 3]
  Tensor positions_;    ///< [patches, width], with the filter's bias.
  Tensor class_token_;  ///< [1, 1, width], with its position; undefined in SigLIP.
  Layer first_norm_ = chain({});
  Encoder encoder_;
  Layer last_norm_;
};

}  // namespace blindspot::nn
