#pragma once

#include "models/onnx/feed.h"

namespace blindspot::onnx {

struct Instance {
  Detection detection;  ///< On the canvas, and labelled by the model's own numbers.
  /// Its mask: a map of the canvas from 0 to 1, or weights for the maps in the model's second output.
  /// Undefined if the model has none.
  Tensor mask;
};

/// What the outputs hold that scores at least `min_score`, in no order and not suppressed any further.
std::vector<Instance> read_instances(const Session& session, const Card& card, const Pass& pass,
                                     double min_score);

}  // namespace blindspot::onnx
