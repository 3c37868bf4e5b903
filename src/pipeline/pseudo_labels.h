#pragma once

#include "metrics/scores.h"

namespace blindspot {

struct ClassThreshold {
  OperatingPoint sure;      ///< From its threshold up, a box is a label. The figures are the held-out ones.
  double doubtful = 0;      ///< From here up to that, it is an ignore region.
  std::size_t objects = 0;  ///< Held out.
};

/// How far a labeller's scores can be trusted.
struct Thresholds {
  std::vector<ClassThreshold> classes;
  OperatingPoint overall;  ///< Each class at its own threshold. This one's serves those with few objects.
};

/// Each class's threshold at its best F1 at IoU 0.5, as in ATES; or `fixed` for all.
Thresholds fit_thresholds(std::span<const Sample> held_out, const Predictions& predictions,
                          std::size_t class_count, std::optional<double> fixed = {});

/// The detections, best first, less those that a better one of their class covers, as happens when several of
/// a labeller's classes stand for one.
std::vector<Detection> without_repeats(std::vector<Detection> detections);

/// Sure boxes as labels and doubtful ones as ignore regions, from detections that come best first.
std::vector<Object> pseudo_labels(std::span<const Detection> detections, const Thresholds& thresholds);

struct Relabelled {
  std::vector<Object> objects;
  std::size_t confirmed = 0;  ///< Of the source's labels.
  std::size_t lost = 0;
};

/// The labels of an edited image. One of the source's stays where a detection of its class, at least a
/// doubtful one, lies on it, and otherwise becomes an ignore region. What is new gets pseudo-labels.
Relabelled relabel(std::span<const Object> source, std::span<const Detection> detections,
                   const Thresholds& thresholds);

}  // namespace blindspot
