#pragma once

#include <optional>

#include "metrics/hard_score.h"
#include "metrics/mistakes.h"
#include "metrics/scores.h"
#include "metrics/weaknesses.h"

namespace blindspot {

struct LossPoint {
  int step = 0;
  double loss = 0;
};

/// One trained detector of a run.
struct Arm {
  std::string name;      ///< "baseline", "real_only", "grown", or another control.
  int steps = 0;         ///< All that its weights have had, those of the detector it started from included.
  std::string detector;  ///< Its path under the run's folder.
  Scores test;
  double validation_ap = kUndefined;
  std::vector<LossPoint> losses;          ///< Finite, and few enough to draw.
  std::optional<Mistakes> mistakes{};     ///< On test.
  std::optional<HardScore> hard_score{};  ///< On test, against the baseline arm.
};

/// A weakness that a round found on validation, and what it spent on it.
struct Target {
  Weakness weakness;
  double share = 0;  ///< Of the round's budget, from 0 to 1.
};

struct Round {
  std::vector<Target> targets;
  std::size_t made = 0;
  std::size_t rejected = 0;
  std::size_t kept = 0;
  std::map<std::string, std::size_t> conditions;  ///< How many kept images show each.
  std::optional<double> mean_edgeness;            ///< Of the kept images.
  double validation_ap = kUndefined;              ///< After training on them.
};

struct SplitCount {
  std::size_t images = 0;
  std::size_t objects = 0;
};

SplitCount count_split(std::span<const Sample> samples);

/// What a run of `grow` did and found. summary.json, the terminal and report.html each render it.
struct Summary {
  std::string dataset;
  SplitCount train;
  SplitCount val;
  SplitCount test;
  std::vector<std::string> classes;
  std::vector<std::string> notes;  ///< Whole sentences: what else the reader should know.
  std::uint64_t seed = 0;
  std::vector<Arm> arms;
  /// The arm that "grown" is measured against: "baseline" where there is no "real_only".
  std::string control = "real_only";
  Gain gain;                ///< "grown" less the control, on test.
  std::string handed_back;  ///< The arm that validation chose.
  std::vector<Round> rounds;
  Json extra = Json::object();  ///< Merged into the top level of summary.json.

  /// Null if the run has no such arm.
  const Arm* arm(std::string_view name) const;
};

/// The content of summary.json.
void to_json(Json& json, const Summary& summary);

}  // namespace blindspot
