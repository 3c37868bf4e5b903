#include "render/rewrite.h"

#include "dataset/text.h"

namespace blindspot {

bool is_valid_rewrite(const std::string& text, const std::string& main, const std::set<Condition>& allowed,
                      const std::vector<std::string>& classes) {
  if (!is_utf8(text) || text.find_first_of("\r\n") != std::string::npos) return false;
  Scene scene = parse_prompt(text, classes);
  const bool has_main = main.empty() ? !scene.conditions.empty() || (allowed.empty() && !text.empty())
                                     : scene.conditions.erase(condition_called(main)) > 0;
  return has_main && std::ranges::all_of(scene.conditions,
                                         [&](const auto& entry) { return allowed.contains(entry.first); });
}

}  // namespace blindspot
