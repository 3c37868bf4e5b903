#pragma once

#include <cstdint>

namespace blindspot::nn::kernels {

/// Winograd's F(4×4, 3×3) gives a 4×4 block of a convolution from a 6×6 block d and a filter g as
///
///   Aᵀ [(G g Gᵀ) ⊙ (Bᵀ d B)] A
///
/// in 36 multiplications instead of 144 (Lavin and Gray, arXiv:1509.09308). Summed over channels, each of the
/// 36 is a matrix product. These are the transforms on either side of those products.
enum class Operand { input, filter, output };

inline constexpr std::int64_t kPlanes = 36;

/// Channels-last maps, and their transforms.
struct Tiling {
  float* maps;  ///< [count, height, width, channels]
  std::int64_t count, height, width;
  std::int64_t channels;  ///< A multiple of 8.
  float* planes;          ///< [kPlanes, tiles, channels], with the strides below.
  std::int64_t plane_stride, tile_stride;
};

inline std::int64_t tiles_along(std::int64_t length) {
  return (length + 3) / 4;
}

/// Maps to planes: Bᵀ d B of an input, G g Gᵀ of a filter, or A y Aᵀ of an output's gradient.
void spread(Operand operand, const Tiling& tiling);

/// Planes to maps: the transpose of `spread`.
void collect(Operand operand, const Tiling& tiling);

}  // namespace blindspot::nn::kernels
