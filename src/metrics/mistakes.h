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

/// An object or a detection, with its partner if it has one.
struct Pairing {
  int predicted = kBackground;
  int truth = kBackground;
  Box box;  ///< The object's, if there is one.
};

/// Detections that score this much count as a detector's answer.
inline constexpr double kAnswerScore = 0.25;
inline constexpr double kPairingIou = 0.45;

/// Those detections each claim, best first, the nearest free object of any class. Ignore regions, and the
/// detections in them, are left out.
std::vector<Pairing> pair_up(std::span<const Object> objects, std::vector<Detection> detections);

struct Mistakes {
  std::array<ErrorCost, kErrorNames.size()> errors;
  /// Counts of pairings by predicted class and true class, without the zeros.
  std::map<std::pair<int, int>, std::size_t> confusion;
};

Mistakes find_mistakes(std::span<const Sample> samples, const Predictions& predictions);

void to_json(Json& json, const Mistakes& mistakes);

}  // namespace blindspot
