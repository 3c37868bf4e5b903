#include "metrics/precision.h"

#include <bit>

namespace blindspot {
namespace {

constexpr int kRecallLevels = 101;

/// The fewest hits that reach each recall level, and then a count that is never reached.
std::array<std::int64_t, kRecallLevels + 1> hits_needed(std::int64_t objects) {
  std::array<std::int64_t, kRecallLevels + 1> needed{};
  for (int level = 0; level < kRecallLevels; ++level) {
    // Compared in floating point, as pycocotools does: 35 hits of 100 fall short of the level 35 × 0.01.
    needed[level] = objects * level / 100;
    if (static_cast<double>(needed[level]) / objects < level * 0.01) ++needed[level];
  }
  needed.back() = objects + 1;
  return needed;
}

/// The precision-recall curve at one IoU threshold, as it is drawn.
struct Trace {
  std::int64_t hits = 0;
  std::int64_t ignored = 0;
  int level = 0;
  std::array<double, kRecallLevels> best{};  ///< The highest precision seen within each recall level.

  double area() const {
    double sum = 0;
    double envelope = 0;
    for (int i = level; i >= 0; --i) sum += envelope = std::max(envelope, best[i]);
    return sum / kRecallLevels;
  }
};

void for_each_step(std::uint32_t mask, auto visit) {
  for (; mask; mask &= mask - 1) visit(std::countr_zero(mask));
}

}  // namespace

std::optional<Curves> trace_curves(const Ranking& ranking, Weights weights, int max_detections) {
  const auto weight_of = [&](std::uint32_t image) { return weights.empty() ? 1 : weights[image]; };
  std::int64_t objects = 0;
  for (const std::uint32_t image : ranking.objects) objects += weight_of(image);
  if (objects == 0) return std::nullopt;

  // Precision peaks only at hits, so a false alarm costs one addition for all ten thresholds.
  const auto needed = hits_needed(objects);
  std::array<Trace, kIouSteps> traces{};
  std::int64_t seen = 0;
  for (const Outcome& outcome : ranking.outcomes) {
    const std::int64_t weight = outcome.rank < max_detections ? weight_of(outcome.image) : 0;
    seen += weight;
    if ((outcome.hit | outcome.ignored) == 0 || weight == 0) continue;
    for_each_step(outcome.ignored, [&](int step) { traces[step].ignored += weight; });
    for_each_step(outcome.hit, [&](int step) {
      Trace& trace = traces[step];
      trace.hits += weight;
      while (trace.hits >= needed[trace.level + 1]) ++trace.level;
      const double precision = static_cast<double>(trace.hits) / (seen - trace.ignored);
      trace.best[trace.level] = std::max(trace.best[trace.level], precision);
    });
  }

  Curves curves;
  for (int step = 0; step < kIouSteps; ++step) {
    curves.precision[step] = traces[step].area();
    curves.recall[step] = static_cast<double>(traces[step].hits) / objects;
  }
  return curves;
}

double average_precision(const Ranking& ranking, Weights weights) {
  Mean mean;
  if (const auto curves = trace_curves(ranking, weights)) mean.add(curves->precision);
  return mean.value();
}

double average_precision(const Matches& matches, Weights weights) {
  Mean mean;
  for (const Ranking& ranking : matches.classes) mean.add(average_precision(ranking, weights));
  return mean.value();
}

double average_precision(std::span<const Sample> samples, const Predictions& predictions,
                         std::size_t class_count) {
  return average_precision(match(samples, predictions, class_count));
}

}  // namespace blindspot
