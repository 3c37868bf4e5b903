#pragma once

#include <opencv2/core.hpp>
#include <span>
#include <string>
#include <vector>

#include "dataset/box.h"

// Small roles, in which a network looks at 8-bit BGR images or at text. One thread at a time may call each,
// and no result depends on the others of its batch.

namespace blindspot {

class ImageEmbedder {
 public:
  virtual ~ImageEmbedder() = default;
  /// A row of unit length for each image, in 32-bit floats.
  virtual cv::Mat embed(std::span<const cv::Mat> images) = 0;
};

class TextEmbedder {
 public:
  virtual ~TextEmbedder() = default;
  /// A row of unit length for each text, in 32-bit floats.
  virtual cv::Mat embed(std::span<const std::string> texts) = 0;
};

/// Rates how good a photograph looks, with no original to compare with.
class QualityRater {
 public:
  virtual ~QualityRater() = default;
  /// From 0 to 1; higher is better.
  virtual std::vector<double> rate(std::span<const cv::Mat> images) = 0;
};

class Captioner {
 public:
  virtual ~Captioner() = default;
  /// Its answer to `instruction` for each image.
  virtual std::vector<std::string> caption(std::span<const cv::Mat> images,
                                           const std::string& instruction) = 0;
};

class Segmenter {
 public:
  virtual ~Segmenter() = default;
  /// An 8-bit mask of the image's size: 255 on the object in `box`.
  virtual cv::Mat segment(const cv::Mat& image, const Box& box) = 0;
};

}  // namespace blindspot
