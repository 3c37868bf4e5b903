#pragma once

#include <string_view>

#include "core/json.h"

namespace blindspot {

/// JSON from outside. Refuses nesting over 64 deep, since copying or printing a value recurses.
Json parse_json(std::string_view text);

}  // namespace blindspot
