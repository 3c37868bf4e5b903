#pragma once

#include <memory>

#include "roles/detector.h"

namespace blindspot {

/// For each of the detector's classes, the place of its name in `classes`, or -1. Letter case counts only
/// where it must. Throws if they have none in common.
std::vector<int> labels_among(const Detector& detector, std::span<const std::string> classes);

/// The detector as if its classes were `classes`, blind to any others. Unless they were so already, its
/// losses become mismatches.
std::unique_ptr<Detector> in_classes(std::unique_ptr<Detector> detector,
                                     const std::vector<std::string>& classes);

}  // namespace blindspot
