#pragma once

#include "dataset/formats/draft.h"

namespace blindspot {

/// Gives each of a draft's images the objects of its label file. If the draft has no classes, they are named
/// by their numbers. With `keypoints`, what follows a row's box is not a polygon.
void read_yolo_labels(Draft& draft, bool keypoints, Progress& progress);

}  // namespace blindspot
