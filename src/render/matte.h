#pragma once

#include <opencv2/core.hpp>

#include "dataset/dataset.h"

// Masks that are 255 on an object and 0 around it.

namespace blindspot {

/// A `fine` one fades outside the outline alone, since the object may be enlarged.
cv::Mat1b polygon_mask(const Object& object, cv::Size size, bool fine);

/// Whether a mask reaches the sides of the box, as that of a whole object does.
bool fills(const cv::Mat1b& mask, const Box& box);

/// The convex hull of what GrabCut finds, or a rounded box where that does not fill the box.
cv::Mat1b guessed_mask(const cv::Mat3b& pixels, const Box& box, bool fine);

/// The mask with its edge drawn to the picture's edges, by a guided filter (He et al., 2010).
cv::Mat1b snapped(const cv::Mat1b& mask, const cv::Mat3b& pixels);

}  // namespace blindspot
