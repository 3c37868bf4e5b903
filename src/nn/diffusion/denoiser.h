#pragma once

#include <functional>

#include "nn/diffusion/config.h"
#include "nn/scope.h"

namespace blindspot::nn {

/// What a denoiser knows beside its noisy latents. Each tensor has a row for each image, or is undefined.
struct Conditions {
  Tensor text;    ///< [batch, tokens, width]
  Tensor pooled;  ///< [batch, width]: FLUX.1's summary of the prompt.
  /// Maps of the latents' size. An inpainting U-Net takes a mask and the latents of what it keeps; FLUX.2
  /// takes the latents of a reference image.
  Tensor hint;

  Conditions to(torch::Device device) const;
  /// The rows of all `parts`, in order.
  static Conditions join(const std::vector<Conditions>& parts);
};

struct DenoiserInput {
  Tensor latents;  ///< [batch, channels, height, width]
  Tensor times;    ///< [batch], from 0 for a clean image to 1000 for noise.
  Conditions conditions;
  double guidance = 1;  ///< For a model that was distilled to imitate guidance.
};

/// Gives a float tensor of the latents' shape. The schedule knows what that predicts.
using Denoiser = std::function<Tensor(const DenoiserInput&)>;

/// Stable Diffusion's U-Net, or the transformer of FLUX.1 or FLUX.2, as the class in `config` says.
Denoiser denoiser(const Scope& scope, const Config& config);

}  // namespace blindspot::nn
