#include "metrics/scores.h"

#include "core/parallel.h"
#include "metrics/precision.h"

namespace blindspot {
namespace {

constexpr int kIou75 = 5;

struct Averages {
  Mean ap;
  Mean ap50;
  Mean ap75;
  Mean recall;
};

Averages average(std::span<const Ranking> classes, int max_detections = kMaxDetections) {
  std::vector<std::optional<Curves>> traced(classes.size());
  parallel_for(classes.size(),
               [&](std::size_t i) { traced[i] = trace_curves(classes[i], {}, max_detections); });
  Averages averages;
  for (const auto& curves : traced) {
    if (!curves) continue;
    averages.ap.add(curves->precision);
    averages.ap50.add(curves->precision.front());
    averages.ap75.add(curves->precision[kIou75]);
    averages.recall.add(curves->recall);
  }
  return averages;
}

SliceScore describe(std::string name, std::span<const Ranking> classes, const Averages& averages) {
  std::size_t objects = 0;
  for (const Ranking& ranking : classes) objects += ranking.objects.size();
  return {std::move(name), images_with_objects(classes).size(), objects, averages.ap.value(),
          averages.ap50.value()};
}

SliceScore score_images(const Matches& matches, std::string name, std::span<const std::size_t> images) {
  const Matches part = matches.only(images);
  const Averages averages = average(part.classes);
  return {std::move(name), images.size(), part.object_count(), averages.ap.value(), averages.ap50.value()};
}

}  // namespace

TagGroups group_by_tag(std::span<const Sample> samples) {
  constexpr std::size_t kMaxValues = 200;
  constexpr std::size_t kFewValues = 10;
  TagGroups groups;
  for (std::size_t image = 0; image < samples.size(); ++image) {
    for (const auto& [column, value] : samples[image].tags) {
      if (!value.empty()) groups[column][value].push_back(image);
    }
  }
  const std::size_t most = std::clamp(samples.size() / 2, kFewValues, kMaxValues);
  std::erase_if(groups, [&](const auto& column) { return column.second.size() > most; });
  return groups;
}

OperatingPoint best_threshold(const Matches& matches) {
  // F1 rises only at hits, so only their scores are tried; a false alarm is counted at the first below it.
  std::vector<double> hits;
  for (const Ranking& ranking : matches.classes) {
    for (const Outcome& outcome : ranking.outcomes) {
      if (outcome.hit & 1) hits.push_back(outcome.score);
    }
  }
  std::ranges::sort(hits, std::greater());
  std::vector<std::size_t> alarms(hits.size() + 1);
  for (const Ranking& ranking : matches.classes) {
    auto below = hits.begin();
    for (const Outcome& outcome : ranking.outcomes) {
      if ((outcome.hit | outcome.ignored) & 1) continue;
      if (below != hits.end() && *below > outcome.score) {
        below = std::lower_bound(below, hits.end(), outcome.score, std::greater());
      }
      ++alarms[below - hits.begin()];
    }
  }

  const auto objects = static_cast<double>(matches.object_count());
  OperatingPoint best;
  double kept = 0;
  for (std::size_t found = 1; found <= hits.size(); ++found) {
    kept += 1 + alarms[found - 1];
    if (found < hits.size() && hits[found] == hits[found - 1]) continue;
    const double f1 = 2 * found / (kept + objects);
    if (f1 > best.f1) best = {hits[found - 1], found / kept, found / objects, f1};
  }
  return best;
}

std::array<std::pair<const char*, double>, 12> Scores::coco_figures() const {
  return {{{"AP", ap},
           {"AP50", ap50},
           {"AP75", ap75},
           {"APs", sizes[0].ap},
           {"APm", sizes[1].ap},
           {"APl", sizes[2].ap},
           {"AR1", recall_at[0]},
           {"AR10", recall_at[1]},
           {"AR100", recall_at[2]},
           {"ARs", recall_by_size[0]},
           {"ARm", recall_by_size[1]},
           {"ARl", recall_by_size[2]}}};
}

Scores score(std::span<const Sample> samples, const Predictions& predictions,
             std::span<const std::string> classes) {
  const std::array scopes{size_scope(Size::small), size_scope(Size::medium), size_scope(Size::large),
                          size_scope(Size::all)};
  const std::vector<Matches> matches = match(samples, predictions, classes.size(), scopes);
  const Matches& all = matches.back();
  const Averages overall = average(all.classes);
  Scores scores{.images = samples.size(),
                .objects = all.object_count(),
                .ap = overall.ap.value(),
                .ap50 = overall.ap50.value(),
                .ap75 = overall.ap75.value(),
                .recall_at = {average(all.classes, 1).recall.value(), average(all.classes, 10).recall.value(),
                              overall.recall.value()},
                .best = best_threshold(all)};

  for (std::size_t size = 0; size < kSizeNames.size(); ++size) {
    const Averages averages = average(matches[size].classes);
    scores.sizes[size] = describe(kSizeNames[size], matches[size].classes, averages);
    scores.recall_by_size[size] = averages.recall.value();
  }
  for (std::size_t label = 0; label < classes.size(); ++label) {
    const std::span one(&all.classes[label], 1);
    scores.classes.push_back(describe(classes[label], one, average(one)));
  }
  for (const auto& [column, values] : group_by_tag(samples)) {
    for (const auto& [value, images] : values)
      scores.tags[column].push_back(score_images(all, value, images));
  }
  return scores;
}

void to_json(Json& json, const SliceScore& slice) {
  json = {{"images", slice.images}, {"objects", slice.objects}, {"AP", slice.ap}, {"AP50", slice.ap50}};
}

void to_json(Json& json, const Scores& scores) {
  const auto by_name = [](std::span<const SliceScore> slices) {
    Json named = Json::object();
    for (const SliceScore& slice : slices) named[slice.name] = slice;
    return named;
  };
  json = {{"images", scores.images},
          {"objects", scores.objects},
          {"threshold", scores.best.threshold},
          {"precision", scores.best.precision},
          {"recall", scores.best.recall},
          {"F1", scores.best.f1},
          {"classes", by_name(scores.classes)},
          {"sizes", by_name(scores.sizes)},
          {"tags", Json::object()}};
  for (const auto& [name, figure] : scores.coco_figures()) json[name] = figure;
  for (const auto& [column, slices] : scores.tags) json["tags"][column] = by_name(slices);
}

}  // namespace blindspot
