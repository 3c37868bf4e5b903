#pragma once

#include <string>

namespace blindspot {

/// "45 s", "12 min", "3.5 h".
std::string format_duration(double seconds);

/// The seconds in "90s", "20 min", "1.5h" or "1h30m". A bare number is refused: it could be any of those.
double parse_duration(const std::string& text);

}  // namespace blindspot
