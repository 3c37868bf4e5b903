#pragma once

#include "nn/diffusion/denoiser.h"

namespace blindspot::nn {

/// The U-Net of Stable Diffusion 1.5 (Rombach et al., arXiv:2112.10752). A hint becomes more input channels.
Denoiser unet(const Scope& scope, const Config& config);

}  // namespace blindspot::nn
