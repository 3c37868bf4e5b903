#include "metrics/mistakes.h"

#include "metrics/matches.h"
#include "metrics/nearest.h"

namespace blindspot {
namespace {

constexpr double kFoundIou = 0.5;
constexpr double kBackgroundIou = 0.1;

/// A detection, or an object that no detection accounts for.
struct Event {
  int label = 0;
  double score = 0;
  std::optional<ErrorKind> error;  ///< None for a hit.
  bool ignored = false;            ///< In an ignore region: it costs nothing, but mending it may still gain.
  std::optional<int> mended;       ///< The class in which mending makes it a hit. Otherwise mending drops it.
};

bool in_ignore_region(const Detection& detection, std::span<const Object> objects) {
  return std::ranges::any_of(objects, [&](const Object& region) {
    return region.ignore && region.label == detection.label &&
           intersection(detection.box, region.box).area() > kFoundIou * detection.box.area();
  });
}

/// Why a detection is no hit, and the object that it would find if mended.
std::pair<ErrorKind, std::optional<std::size_t>> explain(const Detection& detection,
                                                         std::span<const Object> objects) {
  const auto same_class = [&](std::size_t i) { return objects[i].label == detection.label; };
  const Nearest same = nearest_object(detection.box, objects, same_class);
  const Nearest other = nearest_object(detection.box, objects, std::not_fn(same_class));
  if (same.iou >= kBackgroundIou && same.iou <= kFoundIou) return {ErrorKind::localisation, same.index};
  if (other.iou >= kFoundIou) return {ErrorKind::classification, other.index};
  if (same.iou >= kFoundIou) return {ErrorKind::duplicate, {}};
  return {other.iou <= kBackgroundIou ? ErrorKind::background : ErrorKind::both, {}};
}

void add_events(std::span<const Object> objects, std::span<const Detection> detections,
                std::vector<Event>& events) {
  const std::size_t first = events.size();
  std::vector<bool> claimed(objects.size());
  std::vector<std::size_t> wrong;
  for (const Detection& detection : detections) {
    const Nearest nearest = nearest_object(detection.box, objects, [&](std::size_t i) {
      return !claimed[i] && objects[i].label == detection.label;
    });
    if (nearest.iou >= kFoundIou) {
      claimed[nearest.index] = true;
    } else {
      wrong.push_back(events.size() - first);
    }
    events.push_back({.label = detection.label, .score = detection.score});
  }
  for (const std::size_t index : wrong) {
    Event& event = events[first + index];
    const auto [kind, target] = explain(detections[index], objects);
    event.error = kind;
    event.ignored = in_ignore_region(detections[index], objects);
    if (!target || claimed[*target]) continue;
    claimed[*target] = true;
    event.mended = objects[*target].label;
  }
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (!claimed[i] && !objects[i].ignore)
      events.push_back({.label = objects[i].label, .error = ErrorKind::missed});
  }
}

struct Tally {
  std::size_t objects = 0;
  std::size_t detections = 0;
  std::vector<double> precisions;  ///< At each hit.

  void add(bool hit) {
    ++detections;
    if (hit) precisions.push_back((precisions.size() + 1.0) / detections);
  }

  /// tidecv reaches its recall levels exactly, where pycocotools rounds.
  double ap() const {
    double sum = 0;
    double envelope = 0;
    std::size_t hits = precisions.size();
    for (int level = 100; level >= 0; --level) {
      for (; hits > 0 && hits * 100 >= level * objects; --hits)
        envelope = std::max(envelope, precisions[hits - 1]);
      sum += envelope;
    }
    return sum / 101;
  }
};

/// As in tidecv, a class with detections and no objects counts, as 0. `events` are in order of score.
double ap50_after_mending(std::span<const Event> events, std::map<int, Tally> classes,
                          std::optional<ErrorKind> kind) {
  for (const Event& event : events) {
    const bool mend = kind && event.error == kind;
    if (event.error == ErrorKind::missed) {
      classes[event.label].objects -= mend;
    } else if (mend) {
      if (event.mended) classes[*event.mended].add(true);
    } else if (!event.ignored) {
      classes[event.label].add(!event.error);
    }
  }
  std::erase_if(classes,
                [](const auto& entry) { return entry.second.objects + entry.second.detections == 0; });
  double mean = 0;
  for (const auto& [label, tally] : classes) mean += tally.ap() / classes.size();
  return mean;
}

}  // namespace

std::vector<Pairing> pair_up(std::span<const Object> objects, std::vector<Detection> detections) {
  std::erase_if(detections, [](const Detection& detection) { return detection.score < kAnswerScore; });
  std::vector<Pairing> pairings;
  std::vector<bool> claimed(objects.size());
  for (const Detection& detection : best_first(detections, detections.size())) {
    const Nearest nearest =
        nearest_object(detection.box, objects, [&](std::size_t i) { return !claimed[i]; });
    if (nearest.iou >= kPairingIou) {
      claimed[nearest.index] = true;
      pairings.push_back({detection.label, objects[nearest.index].label, objects[nearest.index].box});
    } else if (!in_ignore_region(detection, objects)) {
      pairings.push_back({detection.label, kBackground, detection.box});
    }
  }
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (!claimed[i] && !objects[i].ignore)
      pairings.push_back({kBackground, objects[i].label, objects[i].box});
  }
  return pairings;
}

Mistakes find_mistakes(std::span<const Sample> samples, const Predictions& predictions) {
  Mistakes mistakes;
  std::vector<Event> events;
  std::map<int, Tally> classes;
  for (std::size_t image = 0; image < samples.size(); ++image) {
    const std::vector<Object>& objects = samples[image].objects;
    for (const Pairing& pairing : pair_up(objects, predictions.at(image)))
      ++mistakes.confusion[{pairing.predicted, pairing.truth}];
    add_events(objects, best_first(predictions.at(image), kMaxDetections), events);
    for (const Object& object : objects) classes[object.label].objects += !object.ignore;
  }

  std::ranges::stable_sort(events, std::greater(), &Event::score);
  const double before = ap50_after_mending(events, classes, {});
  // After mending, tidecv ranks errors before the hits that score the same.
  std::ranges::stable_sort(events, std::greater(),
                           [](const Event& e) { return std::pair(e.score, e.error.has_value()); });
  for (std::size_t i = 0; i < mistakes.errors.size(); ++i) {
    const std::optional kind = static_cast<ErrorKind>(i);
    mistakes.errors[i] = {static_cast<std::size_t>(std::ranges::count(events, kind, &Event::error)),
                          std::max(0.0, ap50_after_mending(events, classes, kind) - before)};
  }
  return mistakes;
}

void to_json(Json& json, const Mistakes& mistakes) {
  json = {{"confusion", Json::array()}};
  for (std::size_t i = 0; i < kErrorNames.size(); ++i) {
    json["errors"][kErrorNames[i]] = {{"count", mistakes.errors[i].count}, {"AP50", mistakes.errors[i].ap50}};
  }
  for (const auto& [labels, count] : mistakes.confusion) {
    json["confusion"].push_back({{"predicted", labels.first}, {"true", labels.second}, {"count", count}});
  }
}

}  // namespace blindspot
