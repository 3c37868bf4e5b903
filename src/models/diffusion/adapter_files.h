#pragma once

#include "core/files.h"
#include "nn/weights.h"

namespace blindspot {

/// The file itself, or the one in a folder that diffusers, PEFT or `tune generator` wrote.
fs::path find_adapter(const fs::path& file_or_folder);

/// The adapter_config.json that goes with an adapter's file, if PEFT wrote it.
std::optional<fs::path> adapter_settings(const fs::path& file);

enum class Adapted { denoiser, text_encoder };

/// Adds to `weights` what an adapter's file holds for that network, which then runs as fast as without.
/// Reads LoRA as diffusers, PEFT and kohya's scripts write it, and LoKr as LyCORIS does, for layers under
/// diffusers' names. Refuses a file with anything else. Changed tensors are left on `device`.
void merge_adapter(nn::Weights& weights, Adapted network, const fs::path& file, torch::Device device);

}  // namespace blindspot
