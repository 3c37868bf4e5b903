#pragma once

#include <memory>

#include "models/detector/stored_detector.h"
#include "roles/detector.h"

namespace blindspot {

std::unique_ptr<Detector> native_detector(StoredDetector stored, torch::Device device);

}  // namespace blindspot
