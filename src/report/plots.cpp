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

/// The places, stretched to run from 0 to 1.
std::vector<Point> framed(std::span<const MapPoint> points) {
  std::vector<Point> places(points.size());
  std::ranges::transform(points, places.begin(), &MapPoint::place);
  const Box frame = bounds_of({places});
  for (Point& place : places)
    place = {between(place.x, frame.x, frame.right()), between(place.y, frame.y, frame.bottom())};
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
  const std::vector<Point> places = framed(points);
  std::vector<double> densities(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < points.size(); ++j) {
      densities[i] += points[j].kind == MapPoint::Kind::synthetic &&
                      std::hypot(places[i].x - places[j].x, places[i].y - places[j].y) < kNear;
    }
  }
  const double densest = std::max(std::ranges::max(densities), 1.0);
  Block block{{"type", "map"}};
  for (std::size_t i = 0; i < points.size(); ++i) {
    constexpr std::array kKinds{"training", "validation", "weak", "synthetic"};
    block["points"].push_back({{"kind", kKinds[static_cast<int>(points[i].kind)]},
                               {"name", points[i].name},
                               {"x", percent(places[i].x)},
                               {"y", percent(places[i].y)},
                               {"density", percent(densities[i] / densest)}});
  }
  return block;
}

}  // namespace blindspot
