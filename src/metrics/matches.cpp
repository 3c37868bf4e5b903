#include "metrics/matches.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.h"
#include "core/parallel.h"

namespace blindspot {
namespace {

constexpr std::uint32_t kEveryStep = (1U << kIouSteps) - 1;

struct Masks {
  std::uint16_t hit = 0;
  std::uint16_t ignored = 0;
};

struct Ranked {
  int label = 0;
  std::uint32_t index = 0;  ///< Among the image's detections.
  double score = 0;
  std::uint32_t rank = 0;
};

struct ImageMatches {
  std::vector<Ranked> detections;  ///< By class, then by score.
  std::vector<Masks> masks;        ///< [detection][scope]
  std::vector<char> counts;        ///< [object][scope]: whether it should be found.
};

/// An object that a detection overlaps enough to match it at some threshold.
struct Overlap {
  std::size_t object = 0;
  double iou = 0;
};

void check_label(const Sample& sample, int label, std::size_t class_count) {
  if (label < 0 || static_cast<std::size_t>(label) >= class_count) {
    throw Error("{} has a box of class {}, but there are {} classes", sample.name, label, class_count);
  }
}

std::vector<Ranked> rank_detections(const Sample& sample, std::span<const Detection> detections,
                                    std::size_t class_count, std::uint32_t most) {
  std::vector<Ranked> ranked;
  ranked.reserve(detections.size());
  for (const Detection& detection : detections) {
    check_label(sample, detection.label, class_count);
    if (std::isnan(detection.score)) throw Error("a score in {} is not a number", sample.name);
    ranked.push_back({detection.label, static_cast<std::uint32_t>(ranked.size()), detection.score});
  }
  std::ranges::sort(ranked, [](const Ranked& a, const Ranked& b) {
    return std::tie(a.label, b.score, a.index) < std::tie(b.label, a.score, b.index);
  });
  for (std::size_t i = 1; i < ranked.size(); ++i) {
    if (ranked[i].label == ranked[i - 1].label) ranked[i].rank = ranked[i - 1].rank + 1;
  }
  std::erase_if(ranked, [&](const Ranked& detection) { return detection.rank >= most; });
  return ranked;
}

void find_overlaps(const Detection& detection, std::span<const Object> objects, std::vector<Overlap>& found) {
  found.clear();
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (objects[i].label != detection.label) continue;
    // Any part of a crowd stands for the whole.
    const double overlap = objects[i].ignore
                               ? intersection(detection.box, objects[i].box).area() / detection.box.area()
                               : iou(detection.box, objects[i].box);
    if (overlap >= kIouThresholds.front()) found.push_back({i, overlap});
  }
}

/// At each threshold, takes the free object that overlaps most: one that counts before any that does not, and
/// the later of equals. `counts` and `taken` give an object's flag and its mask of thresholds.
Masks claim(std::span<const Overlap> overlaps, std::span<const Object> objects, auto counts, auto taken) {
  Masks masks;
  for (int step = 0; step < kIouSteps; ++step) {
    const std::uint16_t bit = 1U << step;
    const Overlap* best = nullptr;
    for (const Overlap& next : overlaps) {
      if (next.iou < kIouThresholds[step] || (taken(next.object) & bit)) continue;
      if (!best || std::pair(counts(next.object), next.iou) >= std::pair(counts(best->object), best->iou)) {
        best = &next;
      }
    }
    if (!best) continue;
    if (!objects[best->object].ignore) taken(best->object) |= bit;
    (counts(best->object) ? masks.hit : masks.ignored) |= bit;
  }
  return masks;
}

ImageMatches match_image(std::size_t image, const Sample& sample, std::span<const Detection> detections,
                         std::size_t class_count, std::span<const Scope> scopes, int max_detections) {
  ImageMatches result{.detections = rank_detections(sample, detections, class_count, max_detections)};
  result.counts.reserve(sample.objects.size() * scopes.size());
  for (const Object& object : sample.objects) {
    check_label(sample, object.label, class_count);
    const double area = object.area.value_or(object.box.area());
    for (const Scope& scope : scopes)
      result.counts.push_back(!object.ignore && scope(image, object.box, area));
  }

  result.masks.reserve(result.detections.size() * scopes.size());
  std::vector<std::uint16_t> taken(result.counts.size());
  std::vector<Overlap> overlaps;
  for (const Ranked& ranked : result.detections) {
    const Detection& detection = detections[ranked.index];
    find_overlaps(detection, sample.objects, overlaps);
    for (std::size_t scope = 0; scope < scopes.size(); ++scope) {
      const auto counts = [&](std::size_t object) { return result.counts[object * scopes.size() + scope]; };
      const auto mask = [&](std::size_t object) -> auto& { return taken[object * scopes.size() + scope]; };
      Masks masks = overlaps.empty() ? Masks() : claim(overlaps, sample.objects, counts, mask);
      if (!scopes[scope](image, detection.box, detection.box.area())) masks.ignored = kEveryStep & ~masks.hit;
      result.masks.push_back(masks);
    }
  }
  return result;
}

std::vector<std::uint32_t> in_id_order(std::span<const Sample> samples) {
  std::vector<std::uint32_t> order(samples.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t image) { return samples[image].id; });
  return order;
}

/// A detection on its way into the rankings of its class.
struct Entry {
  double score = 0;
  const Masks* masks = nullptr;  ///< One for each scope.
  std::uint32_t image = 0;
  std::uint32_t rank = 0;
};

std::vector<std::vector<Entry>> entries_by_class(std::span<const Sample> samples,
                                                 std::span<const ImageMatches> images,
                                                 std::size_t class_count, std::size_t scope_count) {
  std::vector<std::size_t> sizes(class_count);
  for (const ImageMatches& image : images) {
    for (const Ranked& detection : image.detections) ++sizes[detection.label];
  }
  std::vector<std::vector<Entry>> entries(class_count);
  for (std::size_t label = 0; label < class_count; ++label) entries[label].reserve(sizes[label]);
  for (const std::uint32_t image : in_id_order(samples)) {
    const Masks* masks = images[image].masks.data();
    for (const Ranked& detection : images[image].detections) {
      entries[detection.label].push_back({detection.score, masks, image, detection.rank});
      masks += scope_count;
    }
  }
  return entries;
}

std::vector<Outcome> outcomes_in_scope(std::span<const Entry> entries, std::size_t scope) {
  const auto matters = [&](const Entry& entry) { return entry.masks[scope].ignored != kEveryStep; };
  std::vector<Outcome> outcomes;
  outcomes.reserve(std::ranges::count_if(entries, matters));
  for (const Entry& entry : entries) {
    if (!matters(entry)) continue;
    const Masks masks = entry.masks[scope];
    outcomes.push_back({entry.score, entry.image, masks.hit, masks.ignored, entry.rank});
  }
  return outcomes;
}

}  // namespace

std::vector<std::size_t> images_with_objects(std::span<const Ranking> classes) {
  std::vector<std::size_t> images;
  for (const Ranking& ranking : classes) {
    images.append_range(ranking.objects);
  }
  std::ranges::sort(images);
  images.erase(std::ranges::unique(images).begin(), images.end());
  return images;
}

std::size_t Matches::object_count() const {
  std::size_t count = 0;
  for (const Ranking& ranking : classes) count += ranking.objects.size();
  return count;
}

Matches Matches::only(std::span<const std::size_t> images) const {
  std::vector<char> wanted(image_count);
  for (const std::size_t image : images) wanted.at(image) = 1;
  Matches part{image_count, {}};
  for (const Ranking& ranking : classes) {
    Ranking& kept = part.classes.emplace_back();
    std::ranges::copy_if(ranking.outcomes, std::back_inserter(kept.outcomes),
                         [&](const Outcome& outcome) { return wanted[outcome.image]; });
    std::ranges::copy_if(ranking.objects, std::back_inserter(kept.objects),
                         [&](std::uint32_t image) { return wanted[image]; });
  }
  return part;
}

Scope size_scope(Size size) {
  constexpr std::array<std::pair<double, double>, 4> kAreas{
      {{0, 32 * 32}, {32 * 32, 96 * 96}, {96 * 96, 1e10}, {0, 1e10}}};
  return [range = kAreas[static_cast<int>(size)]](std::size_t, const Box&, double area) {
    return area >= range.first && area <= range.second;
  };
}

std::vector<Matches> match(std::span<const Sample> samples, const Predictions& predictions,
                           std::size_t class_count, std::span<const Scope> scopes, int max_detections) {
  if (predictions.size() != samples.size()) {
    throw Error("there are detections for {} images, but {} images", predictions.size(), samples.size());
  }
  std::vector<ImageMatches> images(samples.size());
  parallel_for(samples.size(), [&](std::size_t image) {
    images[image] =
        match_image(image, samples[image], predictions[image], class_count, scopes, max_detections);
  });

  std::vector<Matches> matches(scopes.size(), {samples.size(), std::vector<Ranking>(class_count)});
  for (std::uint32_t image = 0; image < samples.size(); ++image) {
    const char* counts = images[image].counts.data();
    for (const Object& object : samples[image].objects) {
      for (Matches& scoped : matches) {
        if (*counts++) scoped.classes[object.label].objects.push_back(image);
      }
    }
  }
  auto entries = entries_by_class(samples, images, class_count, scopes.size());
  parallel_for(class_count, [&](std::size_t label) {
    std::ranges::stable_sort(entries[label], std::greater(), &Entry::score);
    for (std::size_t scope = 0; scope < scopes.size(); ++scope) {
      matches[scope].classes[label].outcomes = outcomes_in_scope(entries[label], scope);
    }
  });
  return matches;
}

Matches match(std::span<const Sample> samples, const Predictions& predictions, std::size_t class_count) {
  return std::move(match(samples, predictions, class_count, std::array{size_scope(Size::all)}).front());
}

}  // namespace blindspot
