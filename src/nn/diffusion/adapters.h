#pragma once

#include "nn/layers/linear.h"

// Adapters that are being tuned. Their matrices lie among the weights of the denoiser, beside those of the
// layers that they change: the linear ones of attention and feed-forward.

namespace blindspot::nn {

/// Adds up · down to each such layer (LoRA: Hu et al., arXiv:2106.09685).
void add_lora(Weights& denoiser, std::int64_t rank, std::uint64_t seed);

/// Adds the Kronecker product of two full matrices (LoKr: Yeh et al., arXiv:2309.14859). The first has
/// about `factor` rows and columns in attention, and half as many in feed-forward layers.
void add_lokr(Weights& denoiser, std::int64_t factor, std::uint64_t seed);

/// A linear layer. If the scope has an adapter for it, that takes part and learns.
Layer adapted(const Scope& scope, std::int64_t in, std::int64_t out, bool biased = true);

/// The file for the `tuned` matrices of a denoiser that is called `part` in its pipeline. LoRA's is as
/// diffusers loads it, and LoKr's as LyCORIS does.
Weights adapter_file(const Weights& tuned, const std::string& part);

}  // namespace blindspot::nn
