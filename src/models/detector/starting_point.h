#pragma once

#include "models/detector/stored_detector.h"
#include "roles/trainer.h"

namespace blindspot {

/// The tensors that a job starts from: an earlier detector's, a pretrained backbone's, or none for a YOLO
/// shape.
StoredDetector starting_point(const TrainJob& job, Progress& progress);

}  // namespace blindspot
