#pragma once

#include "pipeline/options.h"
#include "report/summary.h"
#include "roles/generator.h"

namespace blindspot {

/// The main job. Writes the detector, the dataset, summary.json and report.html into `options.out`, and goes
/// on from whatever an earlier call left there. With a `generator`, that makes the images.
Summary grow(Dataset dataset, const GrowOptions& options, Models& models, Progress& progress,
             const Generator* generator = nullptr);

/// What `grow` would do and cost, as JSON with the lines for people under "text". Writes nothing.
Json dry_run(Dataset dataset, const GrowOptions& options, Models& models, Progress& progress);

/// Writes a contact sheet of the conditions that `grow` may make, and returns its path. Only a painter needs
/// `models`.
fs::path preview(const Dataset& dataset, const GrowOptions& options, Models* models, Progress& progress);

/// `grow` on a small biased dataset, which it first draws into the workspace.
Summary demo(GrowOptions options, Models& models, Progress& progress);

}  // namespace blindspot
