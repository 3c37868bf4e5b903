#pragma once

#include "pipeline/rounds.h"

namespace blindspot {

/// What summary.json says of the images that each strategy made: `edgeness` and `diversity`, and, where a
/// rephraser was tuned, `lessons` and `words`.
Json image_figures(const Grown& grown, const std::vector<std::string>& classes, Reward reward);

}  // namespace blindspot
