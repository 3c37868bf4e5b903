#include "text/numbered.h"

#include "dataset/text.h"

namespace blindspot {

std::vector<std::string> numbered_items(std::string_view answer, int count) {
  std::vector<std::string> items;
  int number = 1;
  for (const std::string_view line : lines_of(answer)) {
    const std::string mark = fmt::format("[{}]", number);
    if (number > count || !line.starts_with(mark)) continue;
    ++number;
    const std::string_view item = trimmed(line.substr(mark.size()));
    if (!item.empty() && !std::ranges::contains(items, item)) items.emplace_back(item);
  }
  return items;
}

}  // namespace blindspot
