#pragma once

#include <memory>

#include "models/detector/stored_detector.h"
#include "roles/detector.h"
#include "roles/perception.h"

// All that the rest of the library sees of ONNX. A build without ONNX Runtime leaves out this folder, and
// defines these functions itself.

namespace blindspot {

/// Its `losses` are mismatches between its boxes and the labels.
std::unique_ptr<Detector> onnx_detector(const fs::path& file, torch::Device device);

/// From a model that finds instances with masks. Where none lies in the box, the mask is all zero.
std::unique_ptr<Segmenter> onnx_segmenter(const fs::path& file, torch::Device device);

/// A whole detector, from padding to suppression, for images of any size.
void write_onnx(const fs::path& file, StoredDetector detector);

std::string onnx_runtime_version();

}  // namespace blindspot
