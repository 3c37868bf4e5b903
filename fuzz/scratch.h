#pragma once

#include <unistd.h>

#include <cstdint>

#include "core/disk.h"
#include "core/error.h"

namespace blindspot {

/// The folder that a fuzzer writes its input to. scripts/fuzz removes it.
inline fs::path scratch() {
  return fs::temp_directory_path() / fmt::format("blindspot-fuzz-{}", getpid());
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Removes the first line from `text`, and returns it.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Bad input may be refused with an Error. Any other exception is a finding.
inline int refusing(const auto& read) {
  try {
    read();
  } catch (const Error&) {
    return 0;
  }
  return 0;
}

}  // namespace blindspot
