#pragma once

#include <string_view>

#include "core/json.h"

namespace blindspot {

/// JSON from outside. Refuses nesting over 64 deep, since copying or printing a value recurses.
Json parse_json(std::string_view text);

/// The same for weights and tokenizers, in which no floating-point number reaches a billion. One that does is
/// refused, since reading it as an int would be undefined.
Json parse_model_json(std::string_view text);

}  // namespace blindspot
