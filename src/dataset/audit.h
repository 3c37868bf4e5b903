#pragma once

#include <span>

#include "dataset/dataset.h"

namespace blindspot {

/// The audit reads no detection that scores less.
inline constexpr double kAuditMinScore = 0.02;

enum class Doubt { missing, swapped, loose };
inline constexpr std::array<std::string_view, 3> kDoubtNames = {"missing", "swapped", "loose"};

/// A place where a detector disagrees with the labels, so that these may be wrong.
struct Suspect {
  Doubt kind = Doubt::missing;
  const Sample* sample = nullptr;
  const Object* object = nullptr;  ///< The label in doubt; null where one may be missing.
  Detection detection;             ///< What the detector would put there.
  double score = 0;                ///< From 0 to 1: how clearly it disagrees.
};

/// The suspects among some samples, the likeliest first. Labels of a class that is never detected are not
/// doubted.
std::vector<Suspect> audit_labels(std::span<const Sample> samples, const Predictions& predictions);

/// "the car at 12, 40 may belong to truck".
std::string describe(const Suspect& suspect, std::span<const std::string> classes);

}  // namespace blindspot
