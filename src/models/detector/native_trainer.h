#pragma once

#include <torch/types.h>

#include <chrono>
#include <memory>

#include "roles/trainer.h"

namespace blindspot {

std::unique_ptr<Trainer> native_trainer(torch::Device device,
                                        std::chrono::seconds checkpoint_every = std::chrono::seconds(45));

}  // namespace blindspot
