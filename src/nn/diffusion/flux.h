#pragma once

#include "nn/diffusion/denoiser.h"

// Black Forest Labs' flow transformers. Text and image have weights of their own in the first blocks, and
// share those of the rest.

namespace blindspot::nn {

/// Each 2×2 block of the latents is a token.
Denoiser flux1(const Scope& scope, const Config& config);

/// Each cell of the latents is a token, and so is each of a hint's.
Denoiser flux2(const Scope& scope, const Config& config);

}  // namespace blindspot::nn
