#pragma once

#include "metrics/fates.h"
#include "report/census.h"
#include "report/summary.h"

namespace blindspot {

/// Another kind of detector, trained afresh on the real images and on grown's, and scored on test.
struct Transfer {
  std::string model;
  int steps = 0;
  double real_only = 0;
  double grown = 0;
  Interval gain;
};

/// What is worked out once a run has made all its choices.
struct Analyses {
  std::vector<Weakness> remaining;  ///< Of the detector that was handed back, on validation.
  Fates fates;                      ///< From the control to grown, on test.
  Census census;
  std::optional<Transfer> transfer;
};

/// Their part of summary.json.
void to_json(Json& json, const Analyses& analyses);

/// An image's place on the map of embeddings.
struct MapPoint {
  enum class Kind { training, validation, weak, synthetic };

  Kind kind = Kind::training;
  std::string name;
  Point place;
};

/// The images and boxes that a report draws on. Any part but the dataset may be empty.
struct Exhibits {
  const Dataset& dataset;
  std::span<const Candidate> candidates;
  Predictions diagnosed;  ///< On validation: the boxes in which the first round found its weaknesses.
  Predictions control;    ///< On test.
  Predictions grown;
  std::map<std::string, std::span<const Candidate>> strategies;  ///< Each one's images of the last round.
  std::vector<MapPoint> map;
};

}  // namespace blindspot
