#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <span>

#include "nn/layers/conv.h"

namespace blindspot {

enum class Filter { bilinear, bicubic };

/// An 8-bit BGR image at `size`, as [1, height, width, 3] bytes. It is smoothed as torchvision smooths it,
/// which OpenCV has no way to do, and which these networks were trained on.
nn::Tensor resampled(const cv::Mat& image, cv::Size size, Filter filter);

/// (images - mean) / deviation, by channel. It overwrites the images.
nn::Layer standardiser(const std::array<float, 3>& mean, const std::array<float, 3>& deviation,
                       torch::Device device);

/// A network, and how it wants its images.
struct Viewer {
  std::function<nn::Tensor(const cv::Mat&)> frame;  ///< Gives bytes as `resampled` does.
  nn::Layer network;                                ///< From RGB maps with values from 0 to 1.
  torch::Device device = torch::kCPU;

  /// The network's result for each of one or more images, on its device.
  nn::Tensor operator()(std::span<const cv::Mat> images) const;
};

}  // namespace blindspot
