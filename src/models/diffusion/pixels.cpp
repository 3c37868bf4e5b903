#include "models/diffusion/pixels.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

/// Always a continuous copy.
cv::Mat at_size(const cv::Mat& pixels, cv::Size size) {
  cv::Mat result;
  cv::resize(pixels, result, size, 0, 0,
             size.area() < pixels.size().area() ? cv::INTER_AREA : cv::INTER_CUBIC);
  return result;
}

nn::Tensor maps_of(const cv::Mat& pixels, torch::Device device) {
  return torch::from_blob(pixels.data, {1, pixels.rows, pixels.cols, pixels.channels()}, torch::kUInt8)
      .to(device)
      .permute({0, 3, 1, 2})
      .to(torch::kFloat32);
}

}  // namespace

nn::Tensor image_tensor(const cv::Mat& pixels, cv::Size size, torch::Device device) {
  return maps_of(at_size(pixels, size), device).flip(1) / 127.5 - 1;
}

nn::Tensor mask_tensor(const cv::Mat& mask, cv::Size size, torch::Device device) {
  return (maps_of(at_size(mask, size), device) / 255).round();
}

cv::Mat to_pixels(const nn::Tensor& image, cv::Size size) {
  const nn::Tensor levels = ((image[0].flip(0) + 1) * 127.5).round().clamp(0, 255);
  const nn::Tensor bytes = levels.permute({1, 2, 0}).to(torch::kCPU, torch::kUInt8).contiguous();
  return at_size(cv::Mat(bytes.size(0), bytes.size(1), CV_8UC3, bytes.data_ptr()), size);
}

cv::Mat blended(const cv::Mat& painted, const cv::Mat& kept, const cv::Mat& mask) {
  cv::Mat share, result;
  mask.convertTo(share, CV_32F, 1.0 / 255);
  cv::blendLinear(painted, kept, share, 1 - share, result);
  return result;
}

nn::Tensor inpainting_hint(const nn::Autoencoder& autoencoder, const nn::Tensor& image,
                           const nn::Tensor& mask) {
  const nn::Tensor kept = autoencoder.encode(image * (1 - mask));
  return torch::cat({torch::upsample_nearest2d(mask, kept.sizes().slice(2)), kept}, 1);
}

}  // namespace blindspot
