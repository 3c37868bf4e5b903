#include "pipeline/pseudo_labels.h"

#include "core/error.h"

namespace blindspot {
namespace {

/// A class with fewer held-out objects takes the threshold of all classes together.
constexpr std::size_t kFewestObjects = 10;
constexpr double kDoubtfulShare = 0.5;  ///< Of the threshold.
/// Above every score, for a class that the labeller never gets right.
constexpr double kNever = 2;

// Overlaps, as IoU.
constexpr double kMatch = 0.5;
constexpr double kRepeat = 0.7;
constexpr double kSameThing = 0.85;  ///< Under two names. A rider and their bicycle overlap less.

struct Counts {
  double hits = 0, kept = 0, objects = 0;

  void add(const Ranking& ranking, double threshold) {
    objects += ranking.objects.size();
    for (const Outcome& outcome : ranking.outcomes) {
      if (outcome.score < threshold || (outcome.ignored & 1) != 0) continue;
      ++kept;
      hits += outcome.hit & 1;
    }
  }
  OperatingPoint at(double threshold) const {
    if (hits == 0) return {threshold};
    return {threshold, hits / kept, hits / objects, 2 * hits / (kept + objects)};
  }
};

}  // namespace

Thresholds fit_thresholds(std::span<const Sample> held_out, const Predictions& predictions,
                          std::size_t class_count, std::optional<double> fixed) {
  const Matches matches = match(held_out, predictions, class_count);
  const OperatingPoint pooled = best_threshold(matches);
  if (!fixed && pooled.f1 == 0) {
    throw Error(
        "the labeller finds none of the {} objects in the held-out images, so its labels would be wrong",
        matches.object_count());
  }
  const double usual = fixed.value_or(pooled.threshold);

  Thresholds thresholds;
  Counts all;
  for (const Ranking& ranking : matches.classes) {
    double threshold = usual;
    if (!fixed && ranking.objects.size() >= kFewestObjects) {
      const OperatingPoint best = best_threshold({matches.image_count, {ranking}});
      threshold = best.f1 > 0 ? best.threshold : kNever;
    }
    Counts own;
    own.add(ranking, threshold);
    all.add(ranking, threshold);
    thresholds.classes.push_back({own.at(threshold),
                                  kDoubtfulShare * (threshold == kNever ? usual : threshold),
                                  ranking.objects.size()});
  }
  thresholds.overall = all.at(usual);
  return thresholds;
}

std::vector<Detection> without_repeats(std::vector<Detection> detections) {
  std::ranges::stable_sort(detections, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& found : detections) {
    const auto covers = [&](const Detection& better) {
      return better.label == found.label && iou(better.box, found.box) > kRepeat;
    };
    if (!found.box.empty() && std::ranges::none_of(kept, covers)) kept.push_back(found);
  }
  return kept;
}

std::vector<Object> pseudo_labels(std::span<const Detection> detections, const Thresholds& thresholds) {
  std::vector<Object> objects;
  for (const bool doubtful : {false, true}) {
    for (const Detection& found : detections) {
      const ClassThreshold& own = thresholds.classes[found.label];
      if (found.score < own.doubtful || doubtful != (found.score < own.sure.threshold)) continue;
      const auto covers = [&](const Object& earlier) {
        return iou(earlier.box, found.box) > (doubtful ? kMatch : kSameThing);
      };
      if (std::ranges::none_of(objects, covers)) objects.push_back({found.label, found.box, doubtful});
    }
  }
  return objects;
}

Relabelled relabel(std::span<const Object> source, std::span<const Detection> detections,
                   const Thresholds& thresholds) {
  std::vector<bool> confirmed(source.size());
  for (const Detection& found : detections) {
    if (found.score < thresholds.classes[found.label].doubtful) continue;
    std::optional<std::size_t> nearest;
    double most = kMatch;
    for (std::size_t i = 0; i < source.size(); ++i) {
      const double overlap = iou(source[i].box, found.box);
      if (confirmed[i] || source[i].ignore || source[i].label != found.label || overlap < most) continue;
      nearest = i;
      most = overlap;
    }
    if (nearest) confirmed[*nearest] = true;
  }

  Relabelled result;
  for (std::size_t i = 0; i < source.size(); ++i) {
    result.objects.push_back({source[i].label, source[i].box, !confirmed[i]});
    if (!source[i].ignore) ++(confirmed[i] ? result.confirmed : result.lost);
  }
  for (const Object& found : pseudo_labels(detections, thresholds)) {
    const auto explains = [&](const Object& old) {
      return iou(old.box, found.box) >= kMatch ||
             (old.ignore && intersection(old.box, found.box).area() >= kMatch * found.box.area());
    };
    if (std::ranges::none_of(source, explains)) result.objects.push_back(found);
  }
  return result;
}

}  // namespace blindspot
