#pragma once

#include <opencv2/core.hpp>

// Signs that a generator failed, in 8-bit BGR pixels. Each runs from 0 to 1, and higher is worse.

namespace blindspot {

/// The share of the picture that is of one even tone.
double flatness(const cv::Mat& pixels);

/// How well its detail matches itself when shifted far: near 1 if it is tiled.
double repetition(const cv::Mat& pixels);

/// How much of its width or height a sharp, straight cut runs along: near 1 for a patchwork.
double longest_seam(const cv::Mat& pixels);

}  // namespace blindspot
