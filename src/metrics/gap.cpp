#include "metrics/gap.h"

namespace blindspot {
namespace {

/// The mean of the classes' AP, each weighted by its objects.
std::optional<double> ap_by_object(const Matches& matches, Weights weights) {
  double sum = 0;
  double objects = 0;
  for (const Ranking& ranking : matches.classes) {
    const double ap = average_precision(ranking, weights);
    if (ap == kUndefined) continue;
    sum += ap * ranking.objects.size();
    objects += ranking.objects.size();
  }
  return objects > 0 ? std::optional(sum / objects) : std::nullopt;
}

}  // namespace

Gap::Gap(Matches inside, Matches rest) : inside_(std::move(inside)), rest_(std::move(rest)) {
  for (std::size_t label = 0; label < inside_.classes.size(); ++label) {
    share_classes_ |= !inside_.classes[label].objects.empty() && !rest_.classes[label].objects.empty();
  }
  if (const auto sides = weighted_sides({})) size_ = sides->second - sides->first;
}

double Gap::share() const {
  return static_cast<double>(objects()) / (objects() + rest_.object_count());
}

std::vector<std::size_t> Gap::images() const {
  return images_with_objects(inside_.classes);
}

std::pair<double, double> Gap::average_precisions() const {
  if (!share_classes_) return weighted_sides({}).value_or(std::pair(kUndefined, kUndefined));
  Mean inside;
  Mean rest;
  for (std::size_t label = 0; label < inside_.classes.size(); ++label) {
    if (inside_.classes[label].objects.empty() || rest_.classes[label].objects.empty()) continue;
    inside.add(average_precision(inside_.classes[label]));
    rest.add(average_precision(rest_.classes[label]));
  }
  return {inside.value(), rest.value()};
}

std::optional<std::pair<double, double>> Gap::weighted_sides(Weights weights) const {
  if (!share_classes_) {
    const auto inside = ap_by_object(inside_, weights);
    const auto rest = ap_by_object(rest_, weights);
    return inside && rest ? std::optional(std::pair(*inside, *rest)) : std::nullopt;
  }
  double inside_sum = 0;
  double rest_sum = 0;
  double total = 0;
  for (std::size_t label = 0; label < inside_.classes.size(); ++label) {
    const double inside = average_precision(inside_.classes[label], weights);
    const double rest = inside == kUndefined ? kUndefined : average_precision(rest_.classes[label], weights);
    if (rest == kUndefined) continue;
    const double objects = inside_.classes[label].objects.size();
    inside_sum += objects * inside;
    rest_sum += objects * rest;
    total += objects;
  }
  return total > 0 ? std::optional(std::pair(inside_sum / total, rest_sum / total)) : std::nullopt;
}

double Gap::variance(const Bootstrap& bootstrap) const {
  constexpr std::size_t kResamples = 200;
  std::vector<std::optional<double>> gaps(kResamples);
  bootstrap.resample(kResamples, [&](std::size_t number, Weights weights) {
    if (const auto sides = weighted_sides(weights)) gaps[number] = sides->second - sides->first;
  });
  return bootstrap.variance(gaps);
}

}  // namespace blindspot
