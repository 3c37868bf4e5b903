#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace blindspot {

using Json = nlohmann::json;

/// Indented JSON with a final newline. Bytes that are not UTF-8, as in some file names, become U+FFFD.
inline std::string pretty(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// The same on one line, with no newline.
inline std::string compact(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace blindspot
