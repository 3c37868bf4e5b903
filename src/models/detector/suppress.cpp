#include "models/detector/suppress.h"

#include <algorithm>

namespace blindspot {

std::vector<Detection> suppress(std::vector<Detection> candidates) {
  constexpr double kMaxOverlap = 0.6;
  constexpr std::size_t kMaxBoxes = 300;

  std::ranges::stable_sort(candidates, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& candidate : candidates) {
    const auto covers = [&](const Detection& better) {
      return better.label == candidate.label && iou(better.box, candidate.box) > kMaxOverlap;
    };
    if (std::ranges::none_of(kept, covers)) kept.push_back(candidate);
    if (kept.size() == kMaxBoxes) break;
  }
  return kept;
}

}  // namespace blindspot
