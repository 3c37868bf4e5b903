#pragma once

#include "pipeline/rounds.h"

namespace blindspot {

/// Scores each arm on the test split, which nothing has read before, and sums up the run.
Summary prove(const Run& run, const Dataset& dataset, const Grown& grown, const GrowOptions& options);

}  // namespace blindspot
