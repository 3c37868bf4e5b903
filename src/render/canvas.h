#pragma once

#include "render/staging.h"
#include "roles/generator.h"

namespace blindspot {

/// The share of an object's width and height that goes with it on each side: AIDOVECL's enlargement by 1.15.
inline constexpr double kBuffer = 0.075;

/// The size at which a crop takes up `area` of a square canvas, or less if it would then not fit.
cv::Size size_on_canvas(cv::Size2d crop, double area, int side);

/// The box of the object in a pasted crop.
Box without_buffer(const cv::Rect& crop);

/// What a painter is to paint around.
struct Canvas {
  cv::Mat pixels;  ///< White, but for the seeds in their buffers.
  cv::Mat1b mask;  ///< 0 in every box, and rising to 255 across its buffer.
  std::vector<Layer> layers;
};

/// The first wish goes where AIDOVECL would put it: on 10 to 25% of the canvas, below its top third.
Canvas lay_out(const Compositor& compositor, std::span<const Wish> wishes, int side, Random& random);

/// The painting with the objects' own pixels put back, and their labels.
Generated restore(std::span<const Layer> layers, const cv::Mat& painting);

}  // namespace blindspot
