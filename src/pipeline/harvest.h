#pragma once

#include "pipeline/teach.h"

namespace blindspot {

/// The synthetic images of one strategy in one round, each with its verdict.
struct Harvest {
  Strategy strategy;
  int round;
  std::vector<Candidate> candidates;
  Round counts;
  std::optional<Lesson> lesson;  ///< If a rephraser was tuned for it.
};

/// A round's way from a detector to kept images: diagnose, budget, prompts, generate, score, select.
class Harvester {
 public:
  /// Fails now if a model that it needs later cannot be had.
  explicit Harvester(const Setting& setting);

  /// Images for what `scorer` gets wrong.
  Harvest harvest(Strategy strategy, int round, const Trained& scorer);

 private:
  Budget plan_budget(Strategy strategy, const Trained& scorer, std::uint64_t seed) const;

  const Setting& setting_;
  std::optional<Teacher> teacher_;
};

}  // namespace blindspot
