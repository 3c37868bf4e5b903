#pragma once

#include "core/random.h"
#include "dataset/image.h"

namespace blindspot {

/// A picture on its way through changes of viewpoint, which keep its size.
struct Frame {
  explicit Frame(Picture whole);

  /// Where a point of the source, given in shares of its width and height, now is in pixels.
  Point locate(Point share) const;

  Picture picture;
  Box source;  ///< Where the whole source lies: past the edges after zooming in.
  bool mirrored = false;
};

void mirror(Frame& frame);

/// Shrinks the scene by `scale`, under 1, and puts it `anchor` of the way across and down the room that this
/// leaves. The room is filled with a blur of the background, in which no object shows.
void zoom_out(Frame& frame, double scale, Point anchor);

/// Enlarges a part that holds an object, by up to `scale`. Objects that are mostly cut off become ignore
/// regions.
void zoom_in(Frame& frame, double scale, Random& random);

/// Barrel distortion: a pixel at radius r, in half-diagonals, shows what was at a multiple of r (1 + k r²).
class Fisheye {
 public:
  Fisheye(cv::Size size, double k);
  cv::Mat bend(const cv::Mat& pixels) const;
  void bend(std::vector<Object>& objects) const;

 private:
  cv::Size size_;
  double k_;
  cv::Mat2f map_;
};

}  // namespace blindspot
