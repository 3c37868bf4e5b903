#pragma once

#include <opencv2/core.hpp>

#include "models/diffusion/checkpoint.h"
#include "nn/diffusion/autoencoder.h"

namespace blindspot {

/// How a model is usually run, which its files mostly leave unsaid.
struct Habits {
  Habits(const DiffusionCheckpoint& checkpoint, torch::Device device);

  /// The size with the shape of `size` and the area of a square with that `side`, in whole tokens.
  cv::Size with_area(cv::Size size, double side) const;
  /// The size to paint at for a picture of `size`: that very one, in whole tokens, if the model knows such.
  cv::Size working_size(cv::Size size) const;
  /// How far a flow's levels move towards noise, for an image of a working size: see `nn::Schedule`.
  double log_shift(cv::Size size, int count) const;

  Family family;
  nn::Config scheduler;
  nn::LatentShape latents;
  int steps = 0;
  double guidance = 1;
  /// Whether guidance takes a second pass, with the negative prompt. Distilled models have none.
  bool classifier_free = true;
  bool takes_mask = false;  ///< Whether it is a U-Net that was trained to inpaint.
  int side = 0;             ///< Of the square that it was trained on.
  int least_side = 0;
  int token_side = 0;  ///< In pixels.
  torch::Dtype type = torch::kFloat32;
};

}  // namespace blindspot
