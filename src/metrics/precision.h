#pragma once

#include <optional>

#include "metrics/matches.h"

namespace blindspot {

/// How many times each image counts, as in a resample. Empty means once each.
using Weights = std::span<const std::uint32_t>;

/// One class's figures at each IoU threshold.
struct Curves {
  std::array<double, kIouSteps> precision{};  ///< Interpolated, and averaged over 101 recall levels.
  std::array<double, kIouSteps> recall{};
};

/// Nothing, if the class has no objects.
std::optional<Curves> trace_curves(const Ranking& ranking, Weights weights = {},
                                   int max_detections = kMaxDetections);

/// COCO's AP of one class, from 0 to 1, or kUndefined.
double average_precision(const Ranking& ranking, Weights weights = {});

/// The mean of that over the classes that have objects.
double average_precision(const Matches& matches, Weights weights = {});

/// The same in one call: `average_precision(match(samples, predictions, class_count))`.
double average_precision(std::span<const Sample> samples, const Predictions& predictions,
                         std::size_t class_count);

/// The mean of the figures that are defined.
class Mean {
 public:
  void add(double figure) {
    if (figure == kUndefined) return;
    sum_ += figure;
    ++count_;
  }
  void add(std::span<const double> figures) {
    for (const double figure : figures) add(figure);
  }
  double value() const { return count_ ? sum_ / count_ : kUndefined; }

 private:
  double sum_ = 0;
  std::size_t count_ = 0;
};

}  // namespace blindspot
