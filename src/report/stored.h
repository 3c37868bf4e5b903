#pragma once

#include "report/page.h"
#include "roles/candidate.h"

namespace blindspot {

// A run keeps its report in its folder, so that the page can be written again, with any of its candidates.

/// Stands in a stored page for the gallery of candidates. `for_review` lets a reader mark them for --reject.
Block gallery_slot(bool for_review);

void store_report(const fs::path& run, const Page& page, std::span<const Candidate> candidates,
                  const std::vector<std::string>& classes);

class StoredReport {
 public:
  /// Throws if `run` is not the folder of a finished run.
  explicit StoredReport(const fs::path& run);

  /// How many galleries it takes to show every candidate: at least 1.
  std::size_t part_count() const;
  /// One HTML file, under 20 MB, that needs no network. `part` counts from 1. The candidates' sources are
  /// looked up by name among `training`.
  void write(std::size_t part, std::span<const Sample> training, const fs::path& path) const;

 private:
  fs::path run_;
  Json record_;
};

}  // namespace blindspot
