#pragma once

#include <opencv2/core.hpp>

#include "core/random.h"
#include "dataset/image.h"

namespace blindspot {

/// Linear light as blue, green and red. 1 is the brightest that a picture can show.
using Colour = cv::Vec3f;

inline float luminance(const Colour& c) {
  return 0.0722F * c[0] + 0.7152F * c[1] + 0.2126F * c[2];
}
inline Colour grey(double level) {
  return Colour::all(static_cast<float>(level));
}
inline Colour mix(const Colour& from, const Colour& to, float share) {
  return from + (to - from) * share;
}
/// 0 up to `from`, 1 from `to` on, and smooth between. `from` may be the greater.
inline float ramp(float value, float from, float to) {
  const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

cv::Mat3f to_linear(const cv::Mat& srgb);
cv::Mat to_srgb(const cv::Mat3f& light);

/// The box with `share` of its width and height added on each side.
Box grown(const Box& box, double share);

/// 1 inside a box with rounded corners and 0 outside, fading over `softness` of its half-size.
float roundness(const Box& box, double x, double y, float softness);

/// An ellipse of light, brightest at its centre.
struct Blob {
  Point centre;
  double radius_x = 1;  ///< Where it has fallen to about a quarter.
  double radius_y = 1;
  Colour colour;
};

/// Adds a blob that ends at 1.5 radii, as a lamp's face does.
void add_spot(cv::Mat3f& light, const Blob& blob);
/// Adds a blob with a long skirt, as scattered light has.
void add_glow(cv::Mat3f& light, const Blob& blob);

/// Smooth random values from about 0 to 1, with `features` bumps across and down.
cv::Mat1f clouds(cv::Size size, cv::Size features, Random& random);

/// Light that varies slowly over a picture, kept on a coarse grid.
struct Field {
  Field(cv::Size picture, const Colour& fill);

  /// The centre of a cell, in the picture's pixels.
  Point centre(int row, int column) const;
  /// Takes a blob in the picture's pixels.
  void add(const Blob& blob);
  float mean() const;
  cv::Mat3f expanded() const;

  cv::Size picture;
  cv::Mat3f cells;
};

}  // namespace blindspot
