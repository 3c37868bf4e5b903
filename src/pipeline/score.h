#pragma once

#include "pipeline/train.h"
#include "roles/candidate.h"

namespace blindspot {

/// Gives each candidate that passed the gates its edge-ness under `detector`.
void score_candidates(const Run& run, const Trained& detector, std::span<Candidate> candidates);

/// The detector's boxes on a split, down to the score that AP looks at. Reads no label.
Predictions predict_split(const Run& run, const Trained& detector, std::span<const Sample> samples);

}  // namespace blindspot
