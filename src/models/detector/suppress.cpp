#include "models/detector/suppress.h"

#include <algorithm>

namespace blindspot {

std::vector<Detection> suppress(std::vector<Detection> candidates, double max_overlap, std::size_t most) {
  std::ranges::stable_sort(candidates, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& candidate : candidates) {
    const auto covers = [&](const Detection& better) {
      return better.label == candidate.label && iou(better.box, candidate.box) > max_overlap;
    };
    if (std::ranges::none_of(kept, covers)) kept.push_back(candidate);
    if (kept.size() == most) break;
  }
  return kept;
}

}  // namespace blindspot
