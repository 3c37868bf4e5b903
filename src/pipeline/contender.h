#pragma once

#include "pipeline/setting.h"
#include "pipeline/train.h"

namespace blindspot {

/// A detector with the steps of its forebears, and how validation rates it.
struct Contender {
  std::string arm;
  Trained detector;
  std::optional<int> round;    ///< None for the baseline.
  std::size_t synthetic = 0;   ///< How many synthetic images its arm had by then.
  std::vector<double> losses;  ///< Of every step since the start.
  double val_ap = 0;
};

/// The user's detector, if it is to steer the run while ours is trained.
std::optional<Contender> rate_yours(const Setting& setting);

/// The detector that every arm goes on from.
Contender train_baseline(const Setting& setting);

/// One round's training of an arm, from `parent`.
Contender train_further(const Setting& setting, const Contender& parent, const std::string& arm, int round,
                        std::span<const Sample> samples, const Recipe& recipe);

}  // namespace blindspot
