#pragma once

#include "report/analyses.h"
#include "report/page.h"

namespace blindspot {

// Real images, with what a detector got right and wrong in them.

/// A few images of each significant weakness that is a group of images.
Block weak_examples(std::span<const Weakness> weaknesses, std::span<const Sample> samples,
                    const Predictions& predictions, std::span<const std::string> classes);

/// Close-ups of mistakes of each fate, kind and class, under the arm `control` and under grown.
Block fate_examples(const Fates& fates, const std::string& control, const Exhibits& exhibits);

inline constexpr std::array<const char*, kSlipNames.size()> kSlipWords{"missed", "false alarm",
                                                                       "wrong class"};

}  // namespace blindspot
