#pragma once

#include "pipeline/arms.h"
#include "pipeline/budget.h"
#include "pipeline/plan.h"
#include "pipeline/train.h"
#include "roles/gate.h"

namespace blindspot {

/// A detector with the steps of its forebears, and how validation rates it.
struct Contender {
  std::string arm;
  Trained detector;
  std::vector<double> losses;  ///< Of every step since the start.
  double val_ap = 0;
};

/// Who makes and checks images, and what they may be asked for.
struct Makers {
  const Generator& generator;
  const Gate& gate;
  ConditionChoice conditions;
};

/// Everything that a run decides.
struct Grown {
  std::vector<Contender> arms;  ///< The baseline, and then the best round of each other arm.
  std::size_t handed_back = 0;  ///< The one of those that validation rates highest.
  std::vector<Round> rounds;
  std::vector<Candidate> candidates;  ///< Of the rounds that `grown` trained on.
};

/// Trains the baseline and goes through the rounds. `dataset` comes without its test split.
Grown run_rounds(const Run& run, const Dataset& dataset, const Plan& plan, const Makers& makers,
                 const GrowOptions& options);

}  // namespace blindspot
