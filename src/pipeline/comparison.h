#pragma once

#include "pipeline/rounds.h"

namespace blindspot {

/// ATES's Table 1: every arm after each round, on the test split, over the `runs` of several seeds. It is
/// summary.json's `comparison`.
Json compare_strategies(const Run& run, const Dataset& dataset, std::span<const Grown> runs,
                        const GrowOptions& options);

}  // namespace blindspot
