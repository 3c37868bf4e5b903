#pragma once

#include <optional>
#include <span>

#include "render/light.h"
#include "render/preset.h"

namespace blindspot {

/// A scene in linear light, as the changes of light and weather find it and leave it. Each takes an `amount`
/// from 0 to 1, and none moves a box.
struct Stage {
  cv::Mat3f light;
  std::span<const Object> objects;
  const Domain& domain;
  Random& random;
  bool may_recolour = true;
  bool wet = false;
  std::optional<double> horizon;  ///< In pixels, where the labels show one.
  std::optional<Point> vanishing_point;
  double small_size = 0;  ///< In pixels: few labelled objects are smaller.

  cv::Size size() const { return light.size(); }
  /// The longer side, in pixels.
  double span() const { return std::max(light.cols, light.rows); }
  /// Where the ground ends: the horizon, or a guess.
  double skyline() const { return horizon.value_or(0.4 * light.rows); }
  /// The colour for light that falls on the whole scene: grey, if hues must be kept.
  Colour cast(const Colour& colour) const { return may_recolour ? colour : grey(luminance(colour)); }
  /// A cast near white. `warmth` is the log of red over green, and `spread` the deviation of a random error.
  Colour white_balance(double warmth, double spread) const;
  /// The mean luminance.
  float brightness() const;
  /// 1 where there is an object and 0 elsewhere, with soft edges.
  cv::Mat1f object_mask() const;
};

}  // namespace blindspot
