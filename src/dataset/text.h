#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"

namespace blindspot {

inline constexpr std::uintmax_t kMaxTextBytes = 256 << 20;

/// A UTF-8 file's text, without its byte-order mark.
std::string read_text(const fs::path& path, std::uintmax_t max_bytes = kMaxTextBytes);

/// The trimmed lines of a text, blank ones too, whichever way they end.
std::vector<std::string_view> lines_of(std::string_view text);

/// What lies between any of `separators`, but for empty pieces.
std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators);

/// The words of `text`, with one space between each two.
std::string one_line(std::string_view text);

std::string_view trimmed(std::string_view text);

/// With ASCII letters in lower case.
std::string lower(std::string_view text);

/// One form for all the ways that file systems spell a name: any letter case, accents composed or not.
std::string folded(std::string_view name);

bool is_utf8(std::string_view text);

/// Orders "frame-9" before "frame-10".
bool natural_less(std::string_view a, std::string_view b);

/// "1 image", "2 images".
std::string counted(std::size_t count, std::string_view noun);

/// The finite number that the whole of `text` spells.
template <typename Number = double>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// The same, where a decimal comma may stand for the point.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace blindspot
