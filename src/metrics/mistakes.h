#pragma once

#include <array>
#include <span>

#include "core/json.h"
#include "dataset/dataset.h"

namespace blindspot {

/// TIDE's six kinds of error (Bolya et al., 2020), at IoU 0.5.
enum class ErrorKind { classification, localisation, both, duplicate, background, missed };
inline constexpr std::array kErrorNames{"classification", "localisation", "both",
                                        "duplicate",      "background",   "missed"};

struct ErrorCost {
  std::size_t count = 0;
  double ap50 = 0;  ///< What mending all errors of this kind, and no other, would add.
};

/// Stands for a class in the confusion matrix, where nothing was detected or nothing was there.
inline constexpr int kBackground = -1;

struct Mistakes {
  std::array<ErrorCost, kErrorNames.size()> errors;
  /// Counts by predicted class and true class, without the zeros. Detections that score 0.25 or more each
  /// claim, best first, the nearest free object of any class at an IoU of 0.45 or more.
  std::map<std::pair<int, int>, std::size_t> confusion;
};

Mistakes find_mistakes(std::span<const Sample> samples, const Predictions& predictions);

void to_json(Json& json, const Mistakes& mistakes);

}  // namespace blindspot
