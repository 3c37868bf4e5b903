#include "dataset/csv.h"

#include <algorithm>

#include "dataset/text.h"

namespace blindspot {
namespace {

bool looks_like_formula(std::string_view cell) {
  return trimmed(cell).find_first_of("=+-@") == 0 && !parse_number(cell);
}

/// Removes a cell from the start of `text`, up to the separator or line end that follows it.
std::string take_cell(std::string_view& text, char separator) {
  std::string cell;
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.starts_with('"')) {
    const std::size_t close = std::min(text.find('"', 1), text.size());
    cell += text.substr(1, close - 1);
    text.remove_prefix(std::min(close + 1, text.size()));
    if (text.starts_with('"')) cell += '"';
  }
  const std::size_t end = std::min(text.find_first_of(std::string{separator, '\r', '\n'}), text.size());
  cell += text.substr(0, end);
  text.remove_prefix(end);
  if (cell.starts_with('\'') && looks_like_formula(cell.substr(1))) cell.erase(0, 1);
  return std::string(trimmed(cell));
}

}  // namespace

std::string csv_row(const std::vector<std::string>& cells) {
  std::string row;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) row += ',';
    const bool quoted = cell.find_first_of(",;\t\"\r\n") != std::string::npos;
    if (quoted) row += '"';
    if (looks_like_formula(cell)) row += '\'';
    for (const char c : cell) row.append(c == '"' ? 2 : 1, c);
    if (quoted) row += '"';
  }
  return row + '\n';
}

std::vector<std::vector<std::string>> parse_csv(std::string_view text, char separator) {
  std::vector<std::vector<std::string>> rows;
  while (!text.empty()) {
    std::vector<std::string>& row = rows.emplace_back(1, take_cell(text, separator));
    while (text.starts_with(separator)) {
      text.remove_prefix(1);
      row.push_back(take_cell(text, separator));
    }
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return rows;
}

}  // namespace blindspot
