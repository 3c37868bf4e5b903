#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace blindspot {

/// One line of a CSV file, with its newline. A cell that a spreadsheet would run as a formula gets an
/// apostrophe before it; numbers stay numbers.
std::string csv_row(const std::vector<std::string>& cells);

/// The rows of a CSV file, with their cells trimmed and csv_row's apostrophes taken off.
std::vector<std::vector<std::string>> parse_csv(std::string_view text, char separator);

}  // namespace blindspot
