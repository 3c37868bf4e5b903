#pragma once

#include "metrics/mistakes.h"

namespace blindspot {

/// One detector of AIDOVECL's grid, on one test set.
struct Trial {
  std::string model;
  std::string train;
  std::string augmentation;
  std::uint64_t seed = 0;
  std::string test;

  double ap = 0;
  double ap50 = 0;
  std::map<std::pair<int, int>, std::size_t> confusion;  ///< As in Mistakes.

  void measure(std::span<const Sample> samples, const Predictions& predictions,
               std::span<const std::string> classes);
  /// By kFigureNames, from 0 to 1. The first three are over all boxes of the confusion matrix.
  std::array<double, 6> figures() const;
};

inline constexpr std::array kFigureNames{"precision", "recall", "F1", "mAP50", "mAP50-95", "fitness"};

struct Ablation {
  std::vector<std::string> classes;
  std::string split;
  int steps = 0;
  std::vector<Trial> trials;
};

/// For each test set, a table of the means over seeds, and of the gain over training on real images alone.
std::string to_text(const Ablation& ablation);
/// A row for each trial.
std::string figures_csv(const Ablation& ablation);
/// Each trial's matrix of counts: a row for each predicted class and a column for each true one.
std::string confusion_csv(const Ablation& ablation);
void to_json(Json& json, const Ablation& ablation);

}  // namespace blindspot
