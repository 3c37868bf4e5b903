#include "metrics/bootstrap.h"

#include <numbers>
#include <numeric>

#include "core/error.h"
#include "core/parallel.h"
#include "core/random.h"
#include "metrics/scores.h"

namespace blindspot {
namespace {

constexpr std::size_t kAsGoodAsNormal = 1000;

/// The chance that Student's t exceeds √freedom · tan(angle): a finite series in the angle's cosine.
double tail_at_angle(double angle, std::size_t freedom) {
  const bool odd = freedom % 2 == 1;
  const double cosine = std::cos(angle);
  double sum = 0;
  double term = odd ? cosine : 1;
  for (std::size_t power = odd ? 1 : 0; power + 2 <= freedom; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  const double within = odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
  return (1 - within) / 2;
}

}  // namespace

std::vector<int> separate_blocks(std::size_t count) {
  const std::vector<std::size_t> indices = all_indices(count);
  return {indices.begin(), indices.end()};
}

Bootstrap::Bootstrap(Blocks blocks, std::span<const std::size_t> images, std::uint64_t seed)
    : image_count_(blocks.size()), seed_(seed) {
  std::map<int, std::vector<std::size_t>> members;
  for (const std::size_t image : images) {
    if (image >= blocks.size()) throw Error("image {} has no block; {} were given", image, blocks.size());
    members[blocks[image]].push_back(image);
  }
  for (auto& [block, its_images] : members) members_.push_back(std::move(its_images));
}

void Bootstrap::resample(std::size_t count, const std::function<void(std::size_t, Weights)>& visit) const {
  parallel_for(count, [&](std::size_t number) {
    Random random(derive_seed(seed_, "bootstrap", number));
    std::vector<std::uint32_t> weights(image_count_);
    for (std::size_t drawn = 0; drawn < members_.size(); ++drawn) {
      for (const std::size_t image : random.pick(members_)) ++weights[image];
    }
    visit(number, weights);
  });
}

double Bootstrap::variance(std::span<const std::optional<double>> values) const {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const auto& value : values) {
    if (!value) continue;
    ++count;
    sum += *value;
    squares += *value * *value;
  }
  if (count < 2 || block_count() < 2) return std::numeric_limits<double>::infinity();
  // Resampling k blocks understates the variance by (k - 1) / k.
  return std::max(0.0, squares - sum * sum / count) / (count - 1) * block_count() / (block_count() - 1);
}

double student_tail(double value, std::size_t freedom) {
  freedom = std::clamp<std::size_t>(freedom, 1, kAsGoodAsNormal);
  return std::max(0.0, tail_at_angle(std::atan(value / std::sqrt(freedom)), freedom));
}

double student_quantile(double tail, std::size_t freedom) {
  freedom = std::clamp<std::size_t>(freedom, 1, kAsGoodAsNormal);
  double low = 0;
  double high = std::numbers::pi / 2;
  while (high - low > 1e-12) {
    const double middle = (low + high) / 2;
    (tail_at_angle(middle, freedom) > tail ? low : high) = middle;
  }
  return std::sqrt(freedom) * std::tan(low);
}

double discovery_bar(std::vector<double> p_values, std::size_t tried, double rate) {
  std::ranges::sort(p_values);
  std::size_t found = p_values.size();
  while (found > 0 && p_values[found - 1] > rate * found / tried) --found;
  return found > 0 ? rate * found / tried : -1;
}

Interval interval_around(double value, double variance, std::size_t freedom) {
  const double margin = student_quantile(0.025, freedom) * std::sqrt(variance);
  return {value, std::max(value - margin, -1.0), std::min(value + margin, 1.0)};
}

Interval ap_difference(const Matches& before, const Matches& after, std::span<const std::size_t> images,
                       Blocks blocks, std::uint64_t seed) {
  constexpr std::size_t kResamples = 1000;
  const Bootstrap bootstrap(blocks, images, seed);
  const Matches first = before.only(images);
  const Matches second = after.only(images);
  const auto difference = [&](Weights weights) -> std::optional<double> {
    const double ap = average_precision(first, weights);
    if (ap == kUndefined) return std::nullopt;
    return average_precision(second, weights) - ap;
  };
  std::vector<std::optional<double>> resampled(kResamples);
  bootstrap.resample(kResamples,
                     [&](std::size_t number, Weights weights) { resampled[number] = difference(weights); });
  return interval_around(difference({}).value_or(0), bootstrap.variance(resampled),
                         bootstrap.block_count() - 1);
}

Gain measure_gain(std::span<const Sample> samples, const Predictions& before, const Predictions& after,
                  std::size_t class_count, Blocks blocks, std::uint64_t seed) {
  const Matches first = match(samples, before, class_count);
  const Matches second = match(samples, after, class_count);
  Gain gain{.overall = ap_difference(first, second, all_indices(samples.size()), blocks, seed)};
  for (const auto& [column, values] : group_by_tag(samples)) {
    for (const auto& [value, images] : values) {
      gain.tags[column][value] = ap_difference(first, second, images, blocks, seed);
    }
  }
  return gain;
}

std::vector<std::size_t> all_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

void to_json(Json& json, const Interval& interval) {
  json = {{"AP", interval.value}, {"low", interval.low}, {"high", interval.high}};
}

void to_json(Json& json, const Gain& gain) {
  json = gain.overall;
  json["tags"] = gain.tags;
}

}  // namespace blindspot
