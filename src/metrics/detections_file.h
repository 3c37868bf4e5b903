#pragma once

#include "core/progress.h"
#include "dataset/dataset.h"

namespace blindspot {

/// Reads a JSON list of detections for `split`, which is one of the dataset's. Each is a COCO result,
/// {image_id, category_id, bbox, score}, or as `predict` prints it, {file, class, bbox, score}. Those in the
/// images of other splits are left out; an image or class that the dataset lacks is an error.
Predictions read_detections(const fs::path& file, const Dataset& dataset, const std::vector<Sample>& split,
                            Progress& progress);

}  // namespace blindspot
