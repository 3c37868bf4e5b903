#pragma once

#include <algorithm>
#include <map>
#include <ranges>
#include <string>

#include "core/json.h"
#include "metrics/matches.h"

namespace blindspot {

/// The images of each value of each tag: column, then value, to indices of samples. A column with a value for
/// nearly every image, such as a time stamp, describes no group and is left out.
using TagGroups = std::map<std::string, std::map<std::string, std::vector<std::size_t>>>;
TagGroups group_by_tag(std::span<const Sample> samples);

/// The names of tag columns, those with fewer values first: a condition tells more than the clip that shows
/// it.
std::vector<std::string> broadest_first(const auto& columns) {
  auto names = columns | std::views::keys | std::ranges::to<std::vector<std::string>>();
  std::ranges::stable_sort(names, {}, [&](const std::string& name) { return columns.at(name).size(); });
  return names;
}

/// How a class, a size or the images with a tag fare.
struct SliceScore {
  std::string name;
  std::size_t images = 0;
  std::size_t objects = 0;
  double ap = kUndefined;
  double ap50 = kUndefined;
};

/// The score threshold at which F1 is highest, over all classes together and at IoU 0.5.
struct OperatingPoint {
  double threshold = 0;  ///< Detections that score at least this are kept.
  double precision = 0;
  double recall = 0;
  double f1 = 0;
};

OperatingPoint best_threshold(const Matches& matches);

/// All figures run from 0 to 1, or are kUndefined.
struct Scores {
  std::size_t images = 0;
  std::size_t objects = 0;
  double ap = kUndefined;
  double ap50 = kUndefined;
  double ap75 = kUndefined;
  std::array<double, 3> recall_at{kUndefined, kUndefined, kUndefined};  ///< 1, 10 and 100 detections.
  std::array<double, 3> recall_by_size{kUndefined, kUndefined, kUndefined};
  OperatingPoint best;
  std::vector<SliceScore> classes;
  std::array<SliceScore, 3> sizes;                      ///< Small, medium and large.
  std::map<std::string, std::vector<SliceScore>> tags;  ///< By column.

  /// COCO's twelve, in its order and under their usual names.
  std::array<std::pair<const char*, double>, 12> coco_figures() const;
};

Scores score(std::span<const Sample> samples, const Predictions& predictions,
             std::span<const std::string> classes);

void to_json(Json& json, const SliceScore& slice);
void to_json(Json& json, const Scores& scores);

}  // namespace blindspot
