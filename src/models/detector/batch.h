#pragma once

#include <span>

#include "dataset/image.h"
#include "nn/detector/assign.h"

namespace blindspot {

/// The grey of whatever no image covers.
inline constexpr int kPaddingGrey = 114;

struct Batch {
  nn::Tensor images;  ///< [count, 3, height, width]: RGB from 0 to 1.
  std::vector<std::vector<nn::Target>> targets;
};

/// The size that the network takes a picture at: each side rounded up to a multiple of 32.
cv::Size padded_size(const Picture& picture);

/// Pictures of one padded size, padded at the right and the bottom.
Batch to_batch(std::span<const Picture> pictures, torch::Device device);

}  // namespace blindspot
