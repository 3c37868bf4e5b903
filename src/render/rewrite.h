#pragma once

#include "render/prompt.h"

namespace blindspot {

/// Whether `text` is one line in which the renderer reads the condition called `main`, or any if that is
/// empty and any is allowed, and no other that is not `allowed`.
bool is_valid_rewrite(const std::string& text, const std::string& main, const std::set<Condition>& allowed,
                      const std::vector<std::string>& classes);

}  // namespace blindspot
