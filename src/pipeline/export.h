#pragma once

#include "pipeline/run.h"
#include "roles/candidate.h"

namespace blindspot {

/// Writes the workspace's `dataset` folder, unless it is up to date: the training images mixed as `grown` saw
/// them, the other splits as they are, and a manifest of the synthetic images.
void export_dataset(const Run& run, const Dataset& real, std::span<const Candidate> candidates);

/// Writes a folder of the workspace whole or not at all, unless it is up to date.
void publish_dataset(const Run& run, const Dataset& dataset, std::string_view name,
                     const std::string& manifest);

}  // namespace blindspot
