#pragma once

#include "pipeline/train.h"
#include "roles/candidate.h"

namespace blindspot {

/// A detector that is opened only when there is work for it.
struct DetectorSource {
  std::string id;  ///< Its results are stored under this.
  std::function<std::unique_ptr<Detector>()> open;
};

/// Its boxes in each sample, under its own labels, down to the score that AP looks at.
Predictions stored_boxes(const Run& run, const DetectorSource& detector, std::span<const Sample> samples);

/// Gives each candidate that passed the gates its edge-ness under `detector`.
void score_candidates(const Run& run, const Trained& detector, std::span<Candidate> candidates);

/// The detector's boxes on a split, down to the score that AP looks at. Reads no label.
Predictions predict_split(const Run& run, const Trained& detector, std::span<const Sample> samples);

}  // namespace blindspot
