#pragma once

#include "report/analyses.h"

namespace blindspot {

inline constexpr std::string_view kReportName = "report.html";

/// Writes the report of a run into its folder, and stores it there for StoredReport.
void write_report(const Summary& summary, const Analyses& analyses, const Exhibits& exhibits,
                  const fs::path& run);

}  // namespace blindspot
