#pragma once

#include "render/composite.h"

// What both ways to outpaint share: who stands where, and their pixels there.

namespace blindspot {

/// An object that is to be in a new scene.
struct Wish {
  const Sample* seed = nullptr;  ///< An element of Donors::of.
  Addition::Size size = Addition::Size::any;
  Addition::Place place = Addition::Place::any;

  const Object& object() const { return seed->objects.front(); }
  Addition addition() const { return {.label = object().label, .size = size, .place = place}; }
  /// What the usual length of its sides is multiplied by.
  double scale() const;
};

/// Where a camera at eye level has the horizon, judging by one object that stands on the ground.
inline double horizon_behind(const Box& box) {
  return box.y + 0.3 * box.height;
}

/// `first`, and as many of the `others` as have room on the same ground: the farther, the smaller.
std::vector<Placement> with_companions(const Compositor& compositor, const Frame& frame,
                                       const Placement& first, std::span<const Wish> others, Random& random);

/// A seed as it lies in a picture.
struct Layer {
  Cutout cutout;
  cv::Rect area;
  std::string source;  ///< The name of its sample.

  /// Blends it into the picture, by a mask of its own size.
  void draw(cv::Mat& pixels, const cv::Mat1b& mask) const;
};

/// The farthest first. Each is recoloured half the time, if the compositor may.
std::vector<Layer> cut_layers(const Compositor& compositor, std::vector<Placement> placements,
                              cv::Size picture, Random& random);

}  // namespace blindspot
