#pragma once

#include <cstdint>

#include "core/files.h"

namespace blindspot {

/// Draws a small YOLO dataset of road scenes into `folder`, and returns the path of its data.yaml. It is
/// biased on purpose: train is all daylight with few buses, while half of val and test is night or fog, as
/// the "condition" column of tags.csv says. It shares no drawing code with Renderer.
fs::path draw_demo(const fs::path& folder, std::uint64_t seed);

}  // namespace blindspot
