#include "roles/mismatch.h"

namespace blindspot {
namespace {

constexpr double kLeastOverlap = 0.5;

struct Pair {
  double quality;
  std::size_t object;
  std::size_t detection;
};

bool is_ignored(const Box& box, std::span<const Object> objects) {
  return std::ranges::any_of(objects, [&](const Object& object) {
    return object.ignore && intersection(box, object.box).area() >= kLeastOverlap * box.area();
  });
}

}  // namespace

double mismatch(std::span<const Object> objects, std::span<const Detection> detections) {
  std::vector<Pair> pairs;
  for (std::size_t o = 0; o < objects.size(); ++o) {
    for (std::size_t d = 0; d < detections.size() && !objects[o].ignore; ++d) {
      const double overlap = iou(objects[o].box, detections[d].box);
      if (objects[o].label == detections[d].label && overlap >= kLeastOverlap)
        pairs.emplace_back(overlap * detections[d].score, o, d);
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &Pair::quality);

  const double count = std::ranges::count(objects, false, &Object::ignore);
  double cost = count;
  std::vector<bool> found(objects.size()), taken(detections.size());
  for (const auto& [quality, object, detection] : pairs) {
    if (found[object] || taken[detection]) continue;
    found[object] = taken[detection] = true;
    cost -= quality;
  }
  for (std::size_t d = 0; d < detections.size(); ++d) {
    if (!taken[d] && !is_ignored(detections[d].box, objects)) cost += std::pow(detections[d].score, 2);
  }
  return cost / std::max(count, 1.0);
}

std::vector<double> mismatches(Detector& detector, std::span<const Picture> pictures) {
  const Predictions found = detector.detect(pictures, kScoringMinScore);
  std::vector<double> result(pictures.size());
  for (std::size_t i = 0; i < pictures.size(); ++i) result[i] = mismatch(pictures[i].objects, found[i]);
  return result;
}

}  // namespace blindspot
