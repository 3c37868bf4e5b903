#pragma once

#include "render/stage.h"

namespace blindspot {

/// Defocus or shake of the whole picture.
void add_blur(Stage& stage, double amount);

/// The smear of things that drive, in a long exposure.
void add_motion(Stage& stage);

/// What sensor and firmware do to the light. At its defaults, nothing.
struct Camera {
  double noise = 0;         ///< From 0 to 1.
  bool smears = false;      ///< Has a denoiser, and loses detail to it.
  bool processes = false;   ///< May sharpen and compress.
  bool wide_range = false;  ///< Rolls highlights off and raises local contrast.
  bool monochrome = false;
};

/// The 8-bit picture that the camera would save.
cv::Mat develop(Stage& stage, const Camera& camera);

}  // namespace blindspot
