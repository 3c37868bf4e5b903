#pragma once

#include "roles/models.h"
#include "workspace/workspace.h"

namespace blindspot {

/// The folder of the exported dataset, within the workspace.
inline constexpr std::string_view kExportName = "dataset";

/// What every stage works with.
struct Run {
  Workspace& workspace;
  Models& models;
  Progress& progress;
};

/// A digest of the samples' pixels and labels, in order, and of nothing else: not of where they lie.
std::string fingerprint(std::span<const Sample> samples);

/// Refuses to go on if the results would overwrite an input, or the results of an unrelated dataset.
void claim_workspace(Workspace& workspace, const Dataset& dataset, const std::optional<fs::path>& weights);

}  // namespace blindspot
