#pragma once

#include "report/summary.h"

namespace blindspot {

/// Sentences on which real images to collect: the slices of test on which the detector that was handed back
/// still does worst, and the looks that validation found weak.
std::vector<std::string> what_to_collect(const Summary& summary, std::span<const Sample> training);

}  // namespace blindspot
