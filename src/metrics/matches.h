#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "dataset/dataset.h"

namespace blindspot {

/// COCO matches at ten IoU thresholds, from 0.50 to 0.95.
inline constexpr int kIouSteps = 10;
inline constexpr std::array<double, kIouSteps> kIouThresholds = [] {
  std::array<double, kIouSteps> thresholds{};
  // Computed as numpy.linspace does: the last bit decides for a box that lies exactly on a threshold.
  for (int step = 0; step < kIouSteps; ++step) thresholds[step] = step * ((0.95 - 0.5) / 9) + 0.5;
  thresholds.back() = 0.95;
  return thresholds;
}();
/// Only the best-scored detections of each class in each image count.
inline constexpr int kMaxDetections = 100;
/// COCO's value for a figure that has no objects to rest on.
inline constexpr double kUndefined = -1;

/// What became of a detection. Bit t of a mask stands for kIouThresholds[t].
struct Outcome {
  double score = 0;
  std::uint32_t image = 0;
  std::uint32_t hit : kIouSteps = 0;
  std::uint32_t ignored : kIouSteps = 0;  ///< Neither a hit nor a false alarm.
  std::uint32_t rank : 12 = 0;            ///< Among the detections of its class in its image.
};

/// The detections and objects of one class, over all images.
struct Ranking {
  std::vector<Outcome> outcomes;       ///< Best score first.
  std::vector<std::uint32_t> objects;  ///< The image of each object that should be found.
};

/// The indices of the images that hold an object of these classes, in order.
std::vector<std::size_t> images_with_objects(std::span<const Ranking> classes);

/// Detections matched to objects, from which any subset or resample of the images is scored in one pass.
struct Matches {
  std::size_t image_count = 0;
  std::vector<Ranking> classes;

  std::size_t object_count() const;
  /// What is left with only the images at these indices. They keep their numbers.
  Matches only(std::span<const std::size_t> images) const;
};

/// Whether a box in an image takes part. Objects outside a scope are ignored, as are the detections that
/// match them and the unmatched ones that are outside it themselves: this is how COCO scores a size.
using Scope = std::function<bool(std::size_t image, const Box& box, double area)>;

enum class Size { small, medium, large, all };
inline constexpr std::array kSizeNames{"small", "medium", "large"};
/// COCO's ranges of area, cut at 32² and 96² pixels.
Scope size_scope(Size size);

/// Matches by the rules of pycocotools, once for each scope. Equal scores rank by image id, or without ids
/// by the order of the samples.
std::vector<Matches> match(std::span<const Sample> samples, const Predictions& predictions,
                           std::size_t class_count, std::span<const Scope> scopes,
                           int max_detections = kMaxDetections);

/// The same for objects of all sizes.
Matches match(std::span<const Sample> samples, const Predictions& predictions, std::size_t class_count);

}  // namespace blindspot
