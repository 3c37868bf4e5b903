#pragma once

#include "dataset/box.h"
#include "models/onnx/card.h"

namespace blindspot::onnx {

/// What a model made of one image.
struct Pass {
  std::vector<Tensor> outputs;
  cv::Size image;
  cv::Size canvas;   ///< What the model was given.
  cv::Rect content;  ///< Where the image lies on that.

  /// A box on the canvas, in the image's pixels and cut to its edges.
  Box in_image(const Box& box) const;
};

/// Prepares 8-bit BGR pixels as the card says, and runs the model on them.
Pass feed(const Session& session, const Card& card, const cv::Mat& image);

}  // namespace blindspot::onnx
