#pragma once

#include "nn/diffusion/config.h"
#include "nn/layers/conv.h"

namespace blindspot::nn {

/// The encoder of T5 1.1 and Flan-T5 (Raffel et al., arXiv:1910.10683), from tokens [batch, length] on any
/// device to [batch, length, width]. Padding is not masked, which is how FLUX.1 was trained.
Layer t5_encoder(const Scope& scope, const Config& config);

}  // namespace blindspot::nn
