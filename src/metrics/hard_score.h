#pragma once

#include "core/json.h"
#include "metrics/matches.h"

namespace blindspot {

/// ATES's "mAP w/o TP": the score on the objects that a baseline detector does not already find exactly.
struct HardScore {
  double ap = kUndefined;  ///< Ultralytics' mAP50-95, as in the paper; it differs a little from COCO's AP.
  std::size_t easy_objects = 0;  ///< Those left out.
};

/// An object is easy if it is the nearest to a `baseline` detection of its class that scores 0.25 or more, at
/// an IoU of 0.95 or more. Easy objects are dropped, with each detection whose nearest object is one, at IoU
/// 0.5.
HardScore score_hard_objects(std::span<const Sample> samples, const Predictions& baseline,
                             const Predictions& predictions, std::size_t class_count);

void to_json(Json& json, const HardScore& score);

}  // namespace blindspot
