#pragma once

#include <opencv2/core.hpp>

#include "models/onnx/session.h"

namespace blindspot::onnx {

/// The metadata entry that may hold the same keys as a `.onnx.yaml` file, and their version.
inline const std::string kCardKey = "blindspot";
inline constexpr int kCardFormat = 1;

/// How a model gives its boxes.
enum class Layout {
  anchors,  ///< YOLO's: a box and class scores for each anchor, not yet suppressed.
  rows,     ///< Ultralytics' with suppression or without need of it: corners, score and class in a row.
  centred,  ///< Ultralytics' RT-DETR: the same, with centres and sizes from 0 to 1.
  queries,  ///< DETR's: logits, and centres and sizes from 0 to 1.
  lists,    ///< torchvision's, and ours: corners, labels and scores, each in its own tensor.
};

enum class Resize {
  letterbox,  ///< As large as fits in `size`, in the middle of grey.
  stretch,    ///< To `size`.
  fit,        ///< As large as fits in `size`, turned either way. Any padding is at the right and the bottom.
  none,
};

/// What must be known of a model, beside its graph, to feed it and to read it.
struct Card {
  Layout layout;
  std::map<int, std::string> names;  ///< By the model's own numbers, which may have gaps.
  Resize resize;
  cv::Size size;
  bool fixed = false;  ///< Whether the model takes `size` alone.
  int stride = 1;      ///< If not, the sides are padded to multiples of this.
  bool bgr = false;
  /// Of each channel, on a scale from 0 to 1.
  std::array<float, 3> mean{0, 0, 0};
  std::array<float, 3> deviation{1, 1, 1};

  int class_count() const { return names.empty() ? 0 : names.rbegin()->first + 1; }
};

/// Starts from what is usual for the model's outputs. Then come, each overruling the last: Hugging Face's
/// config files beside it, its metadata, and its `.onnx.yaml`.
Card read_card(const Session& session);

}  // namespace blindspot::onnx
