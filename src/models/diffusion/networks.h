#pragma once

#include <functional>

#include "models/diffusion/habits.h"
#include "nn/diffusion/denoiser.h"

// Each of these loads one stage of a pipeline, whose memory is freed with the result.

namespace blindspot {

/// One prompt's conditions, on the CPU.
using TextEncoder = std::function<nn::Conditions(const std::string& prompt)>;

TextEncoder load_text_encoder(const DiffusionCheckpoint& checkpoint, const Habits& habits,
                              torch::Device device);

nn::Autoencoder load_autoencoder(const DiffusionCheckpoint& checkpoint, const Habits& habits,
                                 torch::Device device);

/// With the checkpoint's adapters merged in.
nn::Weights load_denoiser_weights(const DiffusionCheckpoint& checkpoint, torch::Device device);

}  // namespace blindspot
