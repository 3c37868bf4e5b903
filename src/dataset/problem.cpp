#include "dataset/problem.h"

#include <fmt/format.h>

#include <map>

namespace blindspot {

std::string Problem::describe() const {
  if (message.contains(file.native())) return message;
  return fmt::format("{}{}: {}", file.string(), line > 0 ? fmt::format(":{}", line) : "", message);
}

std::vector<std::string> describe_problems(const std::vector<Problem>& problems, std::size_t count) {
  std::map<std::string_view, std::vector<const Problem*>> by_kind;
  for (const Problem& problem : problems) by_kind[problem.kind].push_back(&problem);
  std::vector<std::string> lines;
  for (const auto& [kind, all] : by_kind) {
    for (std::size_t i = 0; i < std::min(count, all.size()); ++i) lines.push_back(all[i]->describe());
    if (all.size() > count) {
      lines.push_back(
          fmt::format("and {} more of the kind {}; `check --json` lists them", all.size() - count, kind));
    }
  }
  return lines;
}

}  // namespace blindspot
