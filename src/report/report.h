#pragma once

#include "report/summary.h"
#include "roles/candidate.h"

namespace blindspot {

/// Writes the report of a run: one HTML file, under 20 MB, that needs no network. The candidates' sources are
/// looked up by name among `training`.
void write_report(const Summary& summary, std::span<const Candidate> candidates,
                  std::span<const Sample> training, const fs::path& path);

}  // namespace blindspot
