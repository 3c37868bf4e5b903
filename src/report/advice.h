#pragma once

#include "metrics/weaknesses.h"

namespace blindspot {

/// Sentences on which real images to collect, from a detector's `weaknesses` on the dataset's validation
/// split.
std::vector<std::string> what_to_collect(std::span<const Weakness> weaknesses, const Dataset& dataset);

}  // namespace blindspot
