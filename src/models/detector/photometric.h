#pragma once

#include <opencv2/core.hpp>

#include "core/random.h"

namespace blindspot {

/// The usual jitter of YOLO training: brightness by ±40% and, if `recolour`, saturation by ±70% and hue a
/// little.
void jitter(cv::Mat& pixels, bool recolour, Random& random);

/// Strong changes of brightness, contrast, gamma, colour, blur and noise: the cheap rival of rendering.
void jitter_heavily(cv::Mat& pixels, bool recolour, Random& random);

}  // namespace blindspot
