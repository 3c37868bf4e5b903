#pragma once

#include <algorithm>
#include <ranges>
#include <vector>

namespace blindspot {

/// All of `items`, or `most` of them that are spread evenly, in order.
template <std::ranges::random_access_range Items>
std::vector<std::ranges::range_value_t<Items>> evenly(const Items& items, std::size_t most) {
  const std::size_t size = std::ranges::size(items);
  std::vector<std::ranges::range_value_t<Items>> some(std::min(size, most));
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = items[i * size / some.size()];
  return some;
}

}  // namespace blindspot
