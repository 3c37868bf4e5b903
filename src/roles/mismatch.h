#pragma once

#include "roles/detector.h"

namespace blindspot {

/// Edge-ness for a detector that shows only boxes and scores: 0 if it finds every object exactly and surely,
/// 1 if it finds nothing, and more with false boxes.
///
/// Each object takes the box of its class with the highest score × IoU, best pairs first, and costs 1 less
/// that product. Each box left over costs its score squared, so that many faint ones do not outweigh one
/// sure one; mostly within an ignore region, it costs nothing. The sum is divided by the number of objects.
double mismatch(std::span<const Object> objects, std::span<const Detection> detections);

/// The mismatch of the detector's boxes on each picture, for use as its `losses`.
std::vector<double> mismatches(Detector& detector, std::span<const Picture> pictures);

}  // namespace blindspot
