#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/progress.h"
#include "nn/language/scoring.h"

namespace blindspot::nn {

/// An adapter that changes nothing yet, for the `projections` (such as "q_proj") of the last `layers` layers.
Adapter new_adapter(const Decoder& decoder, const std::vector<std::string>& projections, int layers, int rank,
                    double scale, std::uint64_t seed);

struct TuningPlan {
  int epochs = 1;
  int batch = 1;
  double learning_rate = 0;  ///< At the first step; it falls in a line towards zero.
  /// With it, each example holds a chosen and a rejected answer, for DPO against the adapter as it starts.
  /// Without it, every answer is made more likely.
  std::optional<double> dpo_beta;
  std::uint64_t seed = 0;
};

/// Trains `adapter` in place. Returns the loss of each step, epoch by epoch.
std::vector<std::vector<double>> tune_adapter(const Decoder& decoder, Adapter& adapter,
                                              std::vector<Example> examples, const TuningPlan& plan,
                                              Progress& progress);

}  // namespace blindspot::nn
