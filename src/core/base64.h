#pragma once

#include <string>
#include <string_view>

namespace blindspot {

std::string to_base64(std::string_view bytes);

/// Throws if `text` is not base64.
std::string from_base64(std::string_view text);

}  // namespace blindspot
