#pragma once

#include "core/json.h"

namespace blindspot {

/// As CBOR, which keeps every bit of a number and every byte of a file name.
inline std::string packed(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

}  // namespace blindspot
