#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <opencv2/core.hpp>
#include <span>
#include <vector>

#include "dataset/dataset.h"

namespace blindspot {

/// An object with a margin of its surroundings.
struct Cutout {
  cv::Mat3b pixels;
  cv::Mat1b alpha;
  Object object;  ///< In the cutout's pixels.
};

/// A bounded choice of whole, unhidden training objects of each class. Any thread may use it.
class Donors {
 public:
  Donors(std::span<const Sample> train, std::size_t class_count, int max_side);

  /// Samples that each list only the object that they give.
  std::span<const Sample> of(int label) const { return by_label_.at(label); }
  /// Takes an element of `of`.
  std::shared_ptr<const Cutout> cut(const Sample& donor) const;

 private:
  std::vector<std::vector<Sample>> by_label_;
  int max_side_;
  mutable std::mutex mutex_;
  mutable std::map<const Sample*, std::shared_ptr<const Cutout>> cache_;
  mutable std::size_t cached_bytes_ = 0;
};

}  // namespace blindspot
