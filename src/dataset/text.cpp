#include "dataset/text.h"

#include <fmt/ranges.h>
#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <memory>

#include "core/error.h"

namespace blindspot {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Removes the number that starts `text`, and returns its digits without leading zeros.
std::string_view take_number(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

}  // namespace

std::string read_text(const fs::path& path, std::uintmax_t max_bytes) {
  std::string text = read_file(path, max_bytes);
  if (!is_utf8(text)) throw Error("{} is not UTF-8 text; save it as UTF-8", path.string());
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t length =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    lines.push_back(trimmed(text.substr(0, length)));
    text.remove_prefix(length);
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  pieces.reserve(8);
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_first_of(text, separators) - text.begin();
    if (length > 0) pieces.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return pieces;
}

std::string one_line(std::string_view text) {
  return fmt::to_string(fmt::join(pieces_of(text, " \t\r\n"), " "));
}

std::string_view trimmed(std::string_view text) {
  // Control characters count as space, which takes care of the Ctrl-Z that ends some Windows files.
  const auto is_space = [](unsigned char c) { return c <= ' '; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  return result;
}

std::string folded(std::string_view name) {
  utf8proc_uint8_t* result = nullptr;
  const auto length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), name.size(), &result,
                   static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
  return length < 0 ? lower(name) : std::string(result, result + length);
}

bool is_utf8(std::string_view text) {
  return simdjson::validate_utf8(text);
}

bool natural_less(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (is_digit(left[0]) && is_digit(right[0])) {
      const std::string_view x = take_number(left);
      const std::string_view y = take_number(right);
      if (x != y) return std::pair(x.size(), x) < std::pair(y.size(), y);
    } else {
      if (left[0] != right[0]) return left.substr(0, 1) < right.substr(0, 1);
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? a < b : left.empty();
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun,
                     count == 1                                   ? ""
                     : noun.ends_with('x') || noun.ends_with('s') ? "es"
                                                                  : "s");
}

std::optional<double> parse_decimal(std::string_view text) {
  if (const auto number = parse_number(text)) return number;
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  return parse_number(pointed);
}

}  // namespace blindspot
