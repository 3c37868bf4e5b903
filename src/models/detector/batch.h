#pragma once

#include <span>

#include "dataset/image.h"
#include "nn/weights.h"

namespace blindspot {

/// The grey of whatever no image covers.
inline constexpr int kPaddingGrey = 114;

/// On the CPU, in memory from which the device reads fastest.
struct Batch {
  nn::Tensor bytes;  ///< [count, height, width, 3]: RGB.
  nn::Tensor targets;
};

/// The size that the network takes a picture at: each side rounded up to a multiple of 32.
cv::Size padded_size(const Picture& picture);

/// Pictures of one padded size, padded at the right and the bottom.
Batch to_batch(std::span<const Picture> pictures, torch::Device device);

/// A batch's bytes as the network takes them: [count, 3, height, width], from 0 to 1.
nn::Tensor to_images(const nn::Tensor& bytes);

}  // namespace blindspot
