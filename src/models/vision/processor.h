#pragma once

#include <array>
#include <string>

#include "core/progress.h"
#include "models/vision/pixels.h"

namespace blindspot {

/// What a model's image processor says, under its own keys. A size that it does not state is 0.
struct Processor {
  std::array<float, 3> mean{}, deviation{};
  Filter filter = Filter::bilinear;
  int shortest_edge = 0;
  int longest_edge = 0;
  int crop = 0;  ///< The side of the square that is cut from the centre.
};

/// From preprocessor_config.json, or processor_config.json where transformers 5 saved it so.
Processor read_processor(const std::string& model, Progress& progress);

}  // namespace blindspot
