#pragma once

#include <algorithm>
#include <vector>

namespace blindspot {

/// A rectangle in pixels of the upright picture. The origin is the top-left corner of the first pixel.
struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  static Box from_corners(double left, double top, double right, double bottom) {
    return {left, top, right - left, bottom - top};
  }
  double right() const { return x + width; }
  double bottom() const { return y + height; }
  double centre_x() const { return x + width / 2; }
  double centre_y() const { return y + height / 2; }
  double area() const { return width * height; }
  bool empty() const { return !(width > 0 && height > 0); }
  Box scaled(double across, double down) const {
    return {x * across, y * down, width * across, height * down};
  }
  Box moved(double across, double down) const { return {x + across, y + down, width, height}; }
  bool operator==(const Box&) const = default;
};

/// What two boxes share: an empty box, if nothing.
inline Box intersection(const Box& a, const Box& b) {
  const double x = std::max(a.x, b.x);
  const double y = std::max(a.y, b.y);
  return {x, y, std::max(0.0, std::min(a.right(), b.right()) - x),
          std::max(0.0, std::min(a.bottom(), b.bottom()) - y)};
}

inline double iou(const Box& a, const Box& b) {
  const double shared = intersection(a, b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

struct Detection {
  int label = 0;  ///< Index into the classes.
  Box box;
  double score = 0;
};

/// The detections of each of a list of images, in the same order.
using Predictions = std::vector<std::vector<Detection>>;

}  // namespace blindspot
