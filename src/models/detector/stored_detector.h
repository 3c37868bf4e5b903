#pragma once

#include <string>
#include <vector>

#include "nn/weights.h"

namespace blindspot {

/// All that `detector.safetensors` holds.
struct StoredDetector {
  std::string architecture;
  std::vector<std::string> classes;
  int size = 0;
  nn::Weights weights;
  int window = 0;  ///< The longer side of what it trained on.
};

StoredDetector read_detector(const fs::path& file);
void write_detector(const fs::path& file, const StoredDetector& detector);

}  // namespace blindspot
