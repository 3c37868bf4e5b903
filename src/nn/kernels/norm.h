#pragma once

#include <cstdint>

#include "nn/kernels/activation.h"

namespace blindspot::nn::kernels {

/// y = activation(x · scale + shift + residual), over channels-last maps seen as [rows, channels].
struct Affine {
  std::int64_t rows;
  std::int64_t channels;  ///< A multiple of 8.
  const float* x;
  const float* scale;     ///< [channels]
  const float* shift;     ///< [channels]
  const float* residual;  ///< May be null.
  Activation activation;
};

/// Sums over rows are taken in blocks of this many, so that they do not depend on the number of threads.
inline constexpr std::int64_t kBlockRows = 128;

inline std::int64_t blocks_of(std::int64_t rows) {
  return (rows + kBlockRows - 1) / kBlockRows;
}

/// Writes Σx and Σx² of each block to `sums`, which is [blocks, 2, channels] and starts at zero.
void moments(const float* x, std::int64_t rows, std::int64_t channels, float* sums);

/// `y` may be `x`.
void activate(const Affine& affine, float* y);

/// Takes the gradient `dy` back through the activation to `dz`, and writes Σdz and Σdz·x as `moments` does.
void activate_backward(const Affine& affine, const float* dy, float* dz, float* sums);

/// dx = dz · gain + x · scale + shift, with `gain` per channel. `dx` may be `dz`.
void combine(const Affine& affine, const float* dz, const float* gain, float* dx);

}  // namespace blindspot::nn::kernels
