#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <opencv2/core.hpp>
#include <span>
#include <vector>

#include "dataset/dataset.h"
#include "roles/perception.h"

namespace blindspot {

/// An object with a margin of its surroundings.
struct Cutout {
  cv::Mat3b pixels;
  cv::Mat1b alpha;
  Object object;  ///< In the cutout's pixels.
};

/// Which objects may be cut out, and how.
struct DonorRules {
  std::size_t per_class = 200;
  int min_side = 12;  ///< Of the object, in pixels.
  double buffer = 0;  ///< The share of its width and height that must lie in the image on each side of it.
  bool fine = false;  ///< Takes the time for an outline that bears a close look.
  Segmenter* segmenter = nullptr;  ///< For objects with no polygon, in place of GrabCut.
};

/// A bounded choice of whole, unhidden training objects of each class. Any thread may use it.
class Donors {
 public:
  Donors(std::span<const Sample> train, std::size_t class_count, int max_side, const DonorRules& rules = {});

  /// Samples that each list only the object that they give.
  std::span<const Sample> of(int label) const { return by_label_.at(label); }
  /// Takes an element of `of`.
  std::shared_ptr<const Cutout> cut(const Sample& donor) const;

 private:
  Cutout cut_out(const Sample& donor) const;

  std::vector<std::vector<Sample>> by_label_;
  int max_side_;
  DonorRules rules_;
  mutable std::mutex segmenter_mutex_;
  mutable std::mutex mutex_;
  mutable std::map<const Sample*, std::shared_ptr<const Cutout>> cache_;
  mutable std::size_t cached_bytes_ = 0;
};

}  // namespace blindspot
