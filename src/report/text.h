#pragma once

#include "report/summary.h"

namespace blindspot {

// Figures for people. AP is shown in points out of 100.

inline constexpr const char* kDash = "–";

/// "31.2", or a dash for kUndefined.
std::string points(double figure);
/// "+2.4".
std::string signed_points(double difference);
/// "+0.9 to +3.8", or a dash if the interval is unbounded.
std::string range_of(const Interval& interval);

/// The first row holds the headings, and the first column the names.
using Table = std::vector<std::vector<std::string>>;

/// Aligned columns for a terminal: names to the left, figures to the right.
std::string to_text(const Table& table);

/// A row for each arm.
Table arms_table(const Summary& summary);

/// The control and the grown detector on some of the test images.
struct GainRow {
  std::string name;
  std::size_t images = 0;
  double before = 0;
  double after = 0;
  Interval gain;
};

/// All images, and then each tag's.
std::vector<GainRow> gain_rows(const Summary& summary);
Table gains_table(const Summary& summary);

Table weaknesses_table(std::span<const Weakness> weaknesses);

/// A row for each of summary.json's `comparison`.
Table comparison_table(const Json& comparison);

/// The tables and the verdict, for a terminal.
std::string to_text(const Summary& summary);
/// COCO's figures, the best threshold, and a row for each class, size and tag.
std::string to_text(const Scores& scores);

}  // namespace blindspot
