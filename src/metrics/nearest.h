#pragma once

#include <span>

#include "dataset/dataset.h"

namespace blindspot {

struct Nearest {
  std::size_t index = 0;  ///< Means nothing while `iou` is 0.
  double iou = 0;
};

/// The object that a box overlaps most, of those whose index is `eligible`. Never an ignore region.
Nearest nearest_object(const Box& box, std::span<const Object> objects, auto eligible) {
  Nearest nearest;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (objects[i].ignore || !eligible(i)) continue;
    if (const double overlap = iou(box, objects[i].box); overlap > nearest.iou) nearest = {i, overlap};
  }
  return nearest;
}

inline Nearest nearest_object(const Box& box, std::span<const Object> objects) {
  return nearest_object(box, objects, [](std::size_t) { return true; });
}

/// The `count` best-scored detections, best first.
inline std::vector<Detection> best_first(std::vector<Detection> detections, std::size_t count) {
  std::ranges::stable_sort(detections, std::greater(), &Detection::score);
  detections.resize(std::min(count, detections.size()));
  return detections;
}

}  // namespace blindspot
