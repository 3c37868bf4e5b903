#include "metrics/hard_score.h"

#include "metrics/nearest.h"
#include "metrics/precision.h"

namespace blindspot {
namespace {

constexpr int kMostBoxes = 300;

std::vector<bool> find_easy(std::span<const Object> objects, std::span<const Detection> baseline) {
  std::vector<bool> easy(objects.size());
  for (const Detection& detection : baseline) {
    if (detection.score < 0.25) continue;
    const Nearest nearest = nearest_object(detection.box, objects);
    if (nearest.iou >= 0.95 && objects[nearest.index].label == detection.label) easy[nearest.index] = true;
  }
  return easy;
}

/// Ultralytics' AP: the envelope of the curve, read at 101 recalls along straight lines, summed as
/// trapezoids.
double trapezoid_ap(const Ranking& ranking, int step) {
  std::vector<double> recalls{0};
  std::vector<double> precisions{1};
  double hits = 0;
  for (const Outcome& outcome : ranking.outcomes) {
    if (outcome.ignored >> step & 1) continue;
    hits += outcome.hit >> step & 1;
    precisions.push_back(hits / recalls.size());
    recalls.push_back(hits / ranking.objects.size());
  }
  for (std::size_t i = precisions.size() - 1; i > 0; --i)
    precisions[i - 1] = std::max(precisions[i - 1], precisions[i]);

  double area = 0;
  for (int level = 0; level < 100 && level * 0.01 < recalls.back(); ++level) {
    const double recall = level * 0.01;
    const std::size_t next = std::ranges::upper_bound(recalls, recall) - recalls.begin();
    const double along = (recall - recalls[next - 1]) / (recalls[next] - recalls[next - 1]);
    area += std::lerp(precisions[next - 1], precisions[next], along) * (level == 0 ? 0.005 : 0.01);
  }
  return area;
}

}  // namespace

HardScore score_hard_objects(std::span<const Sample> samples, const Predictions& baseline,
                             const Predictions& predictions, std::size_t class_count) {
  HardScore score;
  std::vector<Sample> hard;
  Predictions survivors;
  for (std::size_t image = 0; image < samples.size(); ++image) {
    const std::vector<Object>& objects = samples[image].objects;
    const std::vector<bool> easy = find_easy(objects, baseline.at(image));
    score.easy_objects += std::ranges::count(easy, true);
    hard.push_back({.name = samples[image].name, .id = samples[image].id});
    for (std::size_t i = 0; i < objects.size(); ++i) {
      if (!easy[i]) hard.back().objects.push_back(objects[i]);
    }
    survivors.push_back(best_first(predictions.at(image), kMostBoxes));
    std::erase_if(survivors.back(), [&](const Detection& detection) {
      const Nearest nearest = nearest_object(detection.box, objects);
      return nearest.iou >= 0.5 && easy[nearest.index];
    });
  }

  const auto matches = match(hard, survivors, class_count, std::array{size_scope(Size::all)}, kMostBoxes);
  Mean mean;
  for (const Ranking& ranking : matches.front().classes) {
    if (ranking.objects.empty()) continue;
    for (int step = 0; step < kIouSteps; ++step) mean.add(trapezoid_ap(ranking, step));
  }
  score.ap = mean.value();
  return score;
}

void to_json(Json& json, const HardScore& score) {
  json = {{"mAP_without_TP", score.ap}, {"easy_objects", score.easy_objects}};
}

}  // namespace blindspot
