#pragma once

#include "nn/layers/linear.h"

// What the U-Net, the autoencoders and FLUX share, under diffusers' tensor names.

namespace blindspot::nn {

struct ConvOptions {
  std::int64_t kernel = 3;
  std::int64_t stride = 1;
  bool padded = true;
  bool biased = true;
};

/// Unlike the detector's `conv`, it has a bias, and may be frozen behind a layer that learns.
Layer map_conv(const Scope& scope, std::int64_t in, std::int64_t out, const ConvOptions& options = {});

struct Groups {
  std::int64_t count = 32;
  double epsilon = 1e-6;
};

Layer group_norm(const Scope& scope, std::int64_t width, const Groups& groups);

/// A group norm and SiLU under `norm`, and then a convolution under `conv`.
Layer activated_conv(const Scope& norm, const Scope& conv, std::int64_t in, std::int64_t out,
                     const Groups& groups);

/// Two convolutions beside a shortcut.
class Residual {
 public:
  /// With a `time_width`, a projection of the time is added between them.
  Residual(const Scope& scope, std::int64_t in, std::int64_t out, const Groups& groups,
           std::int64_t time_width = 0);

  Tensor operator()(const Tensor& maps, const Tensor& time = {}) const;

 private:
  Layer first_, second_, time_, shortcut_;
};

/// [batch] to [batch, width], in float: cosines and then sines, of periods from 2π to 10,000 · 2π.
Tensor sinusoids(const Tensor& values, std::int64_t width);

/// Two linear layers with SiLU between them.
Layer embedder(const Scope& scope, std::int64_t in, std::int64_t out, bool biased = true);

/// [batch, channels, height, width] to [batch, height × width, channels].
inline Tensor to_tokens(const Tensor& maps) {
  return maps.flatten(2).mT();
}

/// The other way, for maps as high as `height`.
inline Tensor to_maps(const Tensor& tokens, std::int64_t height) {
  return tokens.unflatten(1, {height, -1}).permute({0, 3, 1, 2});
}

inline Tensor doubled(const Tensor& maps) {
  return torch::upsample_nearest2d(maps, {2 * maps.size(2), 2 * maps.size(3)});
}

}  // namespace blindspot::nn
