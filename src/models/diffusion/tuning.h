#pragma once

#include <torch/types.h>

#include <chrono>

#include "core/progress.h"
#include "roles/painter_tuning.h"

namespace blindspot {

void tune_diffusion(const PainterTuning& job, torch::Device device, Progress& progress,
                    std::chrono::seconds checkpoint_every = std::chrono::minutes(2));

}  // namespace blindspot
