#pragma once

#include "nn/diffusion/denoiser.h"
#include "roles/painter_tuning.h"

// A diffusion model that needs no download: a small U-Net on 4×4 blocks of pixels, which attends to a fixed
// random vector for each word of the prompt.

namespace blindspot {

/// Writes an untrained one in diffusers' layout, for the size of the job's images and the words of their
/// captions.
void write_scratch_model(const PainterTuning& job);

/// Its text encoder. `vectors` has a tensor for each word that it knows, and it skips the others.
nn::Conditions encode_words(const nn::Weights& vectors, const std::string& prompt);

}  // namespace blindspot
