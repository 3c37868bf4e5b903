#pragma once

#include <span>

#include "nn/diffusion/denoiser.h"
#include "nn/diffusion/schedule.h"

namespace blindspot::nn {

/// A batch of images to make. All but `noise` and `conditions` may be undefined.
struct Sampling {
  Tensor noise;   ///< [batch, channels, height, width]
  Tensor source;  ///< The latents of the images to edit.
  Tensor mask;    ///< [batch, 1, height, width]: where it is 0, each step ends by putting the source back.
  bool from_source = false;  ///< Whether to start from the source with noise on it, or from noise alone.
  Conditions conditions;
  /// What classifier-free guidance steers away from (Ho and Salimans, arXiv:2207.12598).
  std::optional<Conditions> negative;
  double guidance = 1;
};

/// The finished latents. Calls `stepped` after each step.
Tensor sample(const Denoiser& denoiser, const Schedule& schedule, std::span<const Step> steps,
              const Sampling& job, const std::function<void()>& stepped);

}  // namespace blindspot::nn
