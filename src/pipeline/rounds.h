#pragma once

#include "pipeline/arms.h"
#include "pipeline/contender.h"
#include "pipeline/harvest.h"

namespace blindspot {

/// The detector's loss on some real training images, to set that on a round's synthetic ones against.
struct RealEdgeness {
  int round;
  std::vector<double> losses;
};

/// Everything that a run decides.
struct Grown {
  std::vector<Contender> arms;        ///< The baseline, and then the best round of each other arm.
  std::size_t handed_back = 0;        ///< The one of those that validation rates highest.
  std::vector<Candidate> candidates;  ///< Of the rounds that `grown` trained on.
  std::vector<Round> rounds;          ///< Of `grown`, from round 1.

  std::optional<Contender> yours;  ///< If there is one, images are made for it. It is the last of `arms`.
  std::vector<Contender> stages;   ///< The baseline, and then every arm after each round.
  std::vector<Harvest> harvests;   ///< Of every strategy in each round.
  std::vector<RealEdgeness> real;
};

/// Trains the baseline and goes through the rounds.
Grown run_rounds(const Setting& setting);

}  // namespace blindspot
