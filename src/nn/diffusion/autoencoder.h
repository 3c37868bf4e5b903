#pragma once

#include "nn/diffusion/config.h"
#include "nn/layers/conv.h"

namespace blindspot::nn {

/// Between RGB images from -1 to 1 and the latents that a denoiser works on. Both are float maps.
struct Autoencoder {
  Layer encode;  ///< Gives the mean of the latents' distribution.
  Layer decode;
};

struct LatentShape {
  std::int64_t channels = 0;
  std::int64_t stride = 1;  ///< Pixels along the side of a cell.
};

/// As the class in `config` says: the AutoencoderKL of Stable Diffusion or FLUX.1; FLUX.2's, whose cells are
/// 2×2 blocks; or PixelPatches, which has no weights and only stacks the pixels of each cell.
Autoencoder autoencoder(const Scope& scope, const Config& config);
LatentShape latent_shape(const Config& config);

/// The decoder of an AutoencoderTiny (Bohan's TAESD), a small imitation of an AutoencoderKL's.
Layer tiny_decoder(const Scope& scope, const Config& config);

}  // namespace blindspot::nn
