#pragma once

#include <string>

namespace blindspot {

/// "cars", "buses". A name that is plural already, or no plain word, stays as it is.
inline std::string plural(const std::string& noun) {
  for (const char* hiss : {"us", "ss", "x", "ch", "sh"}) {
    if (noun.ends_with(hiss)) return noun + "es";
  }
  const bool regular = !noun.empty() && noun.back() >= 'a' && noun.back() <= 'z' && noun.back() != 's';
  return regular ? noun + 's' : noun;
}

}  // namespace blindspot
