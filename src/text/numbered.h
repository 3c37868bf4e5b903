#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace blindspot {

/// The items of a model's answer whose lines start "[1]", "[2]" and so on, up to `count`. Any other line is
/// chatter, and is left out, as is an item that repeats an earlier one.
std::vector<std::string> numbered_items(std::string_view answer, int count);

}  // namespace blindspot
