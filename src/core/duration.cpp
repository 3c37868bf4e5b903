#include "core/duration.h"

#include <regex>

#include "core/error.h"

namespace blindspot {

std::string format_duration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", seconds);
  if (seconds < 5400) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

double parse_duration(const std::string& text) {
  const auto part = [](const char* units) {
    return fmt::format(R"((?:(\d{{1,6}}(?:\.\d{{1,6}})?) ?(?:{}) ?)?)", units);
  };
  const std::regex pattern(part("h|hrs?|hours?") + part("m|mins?|minutes?") + part("s|secs?|seconds?"),
                           std::regex::icase);
  double seconds = 0;
  if (std::smatch parts; std::regex_match(text, parts, pattern)) {
    for (int i = 1; i <= 3; ++i) seconds = 60 * seconds + (parts[i].matched ? std::stod(parts[i]) : 0);
  }
  if (seconds <= 0) throw UsageError("\"{}\" is not a time such as 90s, 20m or 1h30m", text);
  return seconds;
}

}  // namespace blindspot
