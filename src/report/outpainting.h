#pragma once

#include <span>

#include "core/json.h"
#include "roles/candidate.h"

namespace blindspot {

/// Writes and stores the report of `outpaint` in its folder. `summary` is its summary.json, and `attempts`
/// are those made from the training split of `real`.
void write_outpainting_report(const Json& summary, std::span<const Candidate> attempts, const Dataset& real,
                              const fs::path& run);

}  // namespace blindspot
