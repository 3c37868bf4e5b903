#pragma once

#include <algorithm>
#include <string>

namespace blindspot {

/// With spaces for control characters, so that a name from a dataset can neither move a terminal's cursor nor
/// start a line of its own.
inline std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

}  // namespace blindspot
