#pragma once

#include "pipeline/arms.h"
#include "pipeline/plan.h"
#include "pipeline/teach.h"

namespace blindspot {

/// A detector with the steps of its forebears, and how validation rates it.
struct Contender {
  std::string arm;
  Trained detector;
  std::vector<double> losses;  ///< Of every step since the start.
  double val_ap = 0;
};

/// The real images of a run, which leave out the test split.
struct Material {
  const Dataset& dataset;
  /// The training images in two parts: ATES's train-D, from which images are made, and its train-R, which
  /// gives preference pairs and which no detector sees before the last round. Only tuning a rephraser needs
  /// the second.
  std::span<const Sample> sources;
  std::span<const Sample> unseen;
};

/// Everything that a run decides.
struct Grown {
  std::vector<Contender> arms;  ///< The baseline, and then the best round of each other arm.
  std::size_t handed_back = 0;  ///< The one of those that validation rates highest.
  std::vector<Round> rounds;
  std::vector<Lesson> lessons;        ///< Of each round, if a rephraser was tuned.
  std::vector<Candidate> candidates;  ///< Of the rounds that `grown` trained on.
};

/// Trains the baseline and goes through the rounds.
Grown run_rounds(const Run& run, const Material& material, const Plan& plan, const Makers& makers,
                 const GrowOptions& options);

}  // namespace blindspot
