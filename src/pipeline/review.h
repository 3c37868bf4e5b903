#pragma once

#include <set>
#include <span>

#include "roles/candidate.h"
#include "workspace/workspace.h"

namespace blindspot {

/// The list, within a run's folder, of every image that has been rejected in review.
inline constexpr std::string_view kRejectedName = "rejected.txt";

/// The ids of the candidates that a file names, one to a line: as the report saves them, as paths, or as rows
/// of manifest.csv. Blank lines and those that start with # are passed over.
std::set<std::string> read_rejections(const fs::path& file);

/// Adds `ids` to the run's list, and returns all that it then holds. Throws if the run has made no such
/// image.
std::set<std::string> record_rejections(const Workspace& workspace, const std::set<std::string>& ids);

/// No other image takes their place, so nothing unreviewed comes in.
void drop_rejected(std::span<Candidate> candidates, const std::set<std::string>& ids);

}  // namespace blindspot
