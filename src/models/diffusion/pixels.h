#pragma once

#include <opencv2/core.hpp>

#include "nn/diffusion/autoencoder.h"

namespace blindspot {

/// 8-bit BGR pixels at `size`, as [1, 3, height, width] in RGB from -1 to 1.
nn::Tensor image_tensor(const cv::Mat& pixels, cv::Size size, torch::Device device);

/// An 8-bit mask at `size`, as [1, 1, height, width] of 0 and 1.
nn::Tensor mask_tensor(const cv::Mat& mask, cv::Size size, torch::Device device);

/// From `image_tensor`'s form back to pixels, at `size`.
cv::Mat to_pixels(const nn::Tensor& image, cv::Size size);

/// `painted` where the mask is 255 and `kept` where it is 0, with a blend for the values between.
cv::Mat blended(const cv::Mat& painted, const cv::Mat& kept, const cv::Mat& mask);

/// What an inpainting U-Net is shown: the mask, and the latents of the image with grey in its place.
nn::Tensor inpainting_hint(const nn::Autoencoder& autoencoder, const nn::Tensor& image,
                           const nn::Tensor& mask);

}  // namespace blindspot
