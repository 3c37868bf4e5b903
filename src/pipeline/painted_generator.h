#pragma once

#include "pipeline/plan.h"
#include "pipeline/run.h"
#include "roles/generator.h"

namespace blindspot {

/// The generator that paints with the model or server that the options name, and labels what it paints; null
/// if they name none. It first trains the labeller on `sources`, if they ask for that, and fits its
/// thresholds on validation. It keeps `run` and `options`.
std::unique_ptr<Generator> painted_generator(const Run& run, const Dataset& dataset,
                                             std::span<const Sample> sources, const Plan& plan,
                                             const GrowOptions& options);

/// How many steps the run trains its labeller for: none, if it has no use for one or is given one.
int labeller_steps(const Plan& plan, const GrowOptions& options);

/// What painting adds to a plan's description, with a warning if the run would take days.
std::vector<std::string> describe_painting(const Plan& plan, const Cost& cost, const GrowOptions& options);

}  // namespace blindspot
