#include "report/plots.h"

namespace blindspot {
namespace {

constexpr int kBins = 24;
/// On the map, as a share of its sides.
constexpr double kNear = 0.08;

struct Reading {
  double value = 0;
  bool rejected = false;
};

std::string percent(double share) {
  return fmt::format("{:.1f}%", 100 * share);
}

/// Where a value lies between two others, or half way if they are equal.
double between(double value, double low, double high) {
  return high > low ? (value - low) / (high - low) : 0.5;
}

Json histogram(const std::string& name, std::span<const Reading> readings) {
  const auto [low, high] = std::ranges::minmax(readings | std::views::transform(&Reading::value));
  std::array<double, kBins> all{}, rejected{};
  for (const Reading& reading : readings) {
    const int bin = std::min<int>(kBins * between(reading.value, low, high), kBins - 1);
    ++all[bin];
    rejected[bin] += reading.rejected;
  }
  const double tallest = std::ranges::max(all);
  const auto height = [&](double count) { return percent(count > 0 ? std::max(count / tallest, 0.02) : 0); };
  Json json{{"name", name}, {"low", fmt::format("{:.3g}", low)}, {"high", fmt::format("{:.3g}", high)}};
  for (int bin = 0; bin < kBins; ++bin) {
    json["bars"].push_back(
        {{"all", height(all[bin])},
         {"rejected", height(rejected[bin])},
         {"x", percent(1.0 * bin / kBins)},
         {"words", fmt::format("from {:.3g}: {}, of which {} rejected",
                               std::lerp(low, high, 1.0 * bin / kBins), all[bin], rejected[bin])}});
  }
  return json;
}

/// One coordinate of the places, from 0 to 1. The wide gaps that UMAP leaves between far groups are narrowed.
std::vector<double> axis(std::span<const MapPoint> points, double Point::* coordinate) {
  constexpr double kWidestGap = 0.6;
  const auto of = [&](std::size_t i) { return points[i].place.*coordinate; };
  std::vector<std::size_t> order = all_indices(points.size());
  std::ranges::sort(order, {}, of);
  std::vector<double> places(points.size());
  for (std::size_t rank = 1; rank < order.size(); ++rank)
    places[order[rank]] =
        places[order[rank - 1]] + std::min(of(order[rank]) - of(order[rank - 1]), kWidestGap);
  const double last = places[order.back()];
  for (double& place : places) place = between(place, 0, last);
  return places;
}

}  // namespace

Block score_histograms(std::span<const Candidate> candidates) {
  std::map<std::string, std::vector<Reading>> readings;
  for (const Candidate& candidate : candidates) {
    const auto add = [&](const std::string& name, double value) {
      if (std::isfinite(value)) readings[name].push_back({value, candidate.verdict == Verdict::rejected});
    };
    if (candidate.edgeness) add("edge-ness", *candidate.edgeness);
    for (const auto& [name, score] : candidate.gate_scores) add(name, score);
  }
  if (readings.empty()) return {};
  Block block{{"type", "histograms"}};
  for (const auto& [name, values] : readings) block["charts"].push_back(histogram(name, values));
  return block;
}

Block map_chart(std::span<const MapPoint> points) {
  if (points.empty()) return {};
  const std::vector<double> x = axis(points, &Point::x), y = axis(points, &Point::y);
  std::vector<double> densities(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < points.size(); ++j) {
      densities[i] +=
          points[j].kind == MapPoint::Kind::synthetic && std::hypot(x[i] - x[j], y[i] - y[j]) < kNear;
    }
  }
  const double densest = std::max(std::ranges::max(densities), 1.0);
  Block block{{"type", "map"}};
  for (std::size_t i = 0; i < points.size(); ++i) {
    constexpr std::array kKinds{"training", "validation", "weak", "synthetic"};
    block["points"].push_back({{"kind", kKinds[static_cast<int>(points[i].kind)]},
                               {"name", points[i].name},
                               {"x", percent(x[i])},
                               {"y", percent(y[i])},
                               {"density", percent(densities[i] / densest)}});
  }
  return block;
}

}  // namespace blindspot
