#pragma once

#include "pipeline/options.h"

namespace blindspot {

/// How much of everything a run does.
struct Plan {
  Recipe recipe;
  int steps = 0;  ///< Of each arm in each round.
  int made = 0;   ///< Candidates in each round.
  int kept = 0;
  double seconds_per_step = 0;
  double seconds_per_painting = 0;

  /// The baseline has only to show what is weak, and every arm goes on from it.
  int baseline_steps() const { return (steps + 1) / 2; }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Plan, recipe, steps, made, kept, seconds_per_step,
                                                seconds_per_painting)

inline constexpr int kRewritesPerCaption = 5;

/// How many captions a rephraser practises on, and on how many others it is then tried.
inline int practice_count(const Plan& plan) {
  return std::clamp(plan.kept / 10, 16, 400);
}

/// Times a few steps on this machine. Only a time limit lets their speed change the amounts.
Plan make_plan(const Dataset& dataset, const Recipe& recipe, const GrowOptions& options, Models& models,
               Progress& progress);

struct Cost {
  double seconds = 0;
  double bytes = 0;
};

/// An estimate for the whole run, from its start.
Cost cost_of(const Plan& plan, const Dataset& dataset, const GrowOptions& options);

/// The plan and its cost, as lines for people.
std::vector<std::string> describe(const Plan& plan, const Dataset& dataset, const GrowOptions& options);

}  // namespace blindspot
