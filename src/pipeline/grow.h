#pragma once

#include "pipeline/options.h"
#include "report/summary.h"

namespace blindspot {

/// The main job. Writes the detector, the dataset, summary.json and report.html into `options.out`, and goes
/// on from whatever an earlier call left there.
Summary grow(Dataset dataset, const GrowOptions& options, Models& models, Progress& progress);

/// What `grow` would do and cost, as JSON with the lines for people under "text". Writes nothing.
Json dry_run(Dataset dataset, const GrowOptions& options, Models& models, Progress& progress);

/// Writes a contact sheet of the conditions that `grow` may render, and returns its path. Needs no model.
fs::path preview(const Dataset& dataset, const GrowOptions& options);

/// `grow` on a small biased dataset, which it first draws into the workspace.
Summary demo(GrowOptions options, Models& models, Progress& progress);

}  // namespace blindspot
