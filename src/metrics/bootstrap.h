#pragma once

#include "core/json.h"
#include "metrics/precision.h"

namespace blindspot {

/// The block of each image, as any numbers. Neighbouring frames are alike, so they share a block and are
/// resampled together.
using Blocks = std::span<const int>;

/// A block of its own for each of `count` images.
std::vector<int> separate_blocks(std::size_t count);

/// A difference in AP, with its 95% interval.
struct Interval {
  double value = 0;
  double low = -1;  ///< One block gives no interval, and leaves the whole range.
  double high = 1;

  bool bounded() const { return low > -1 || high < 1; }
};

/// Draws, with replacement, as many blocks as some images lie in.
class Bootstrap {
 public:
  Bootstrap(Blocks blocks, std::span<const std::size_t> images, std::uint64_t seed);

  std::size_t block_count() const { return members_.size(); }
  /// Calls `visit` with the number and the weights of each of `count` resamples, on all threads.
  void resample(std::size_t count, const std::function<void(std::size_t, Weights)>& visit) const;
  /// The variance of an estimate, from its resampled values. Skips those that are missing.
  double variance(std::span<const std::optional<double>> values) const;

 private:
  std::size_t image_count_;
  std::uint64_t seed_;
  std::vector<std::vector<std::size_t>> members_;
};

/// The chance that Student's t, with `freedom` degrees, exceeds `value`, which is not negative.
double student_tail(double value, std::size_t freedom);

/// The value that it exceeds with the chance `tail`.
double student_quantile(double tail, std::size_t freedom);

/// Benjamini and Hochberg's bar for the p-values of `tried` tests, of which those that are left out failed.
/// If all effects are chance, any p-value is at or under the bar no more often than `rate`, as with
/// Bonferroni's. But each clear effect raises it for the others. Negative if none passes.
double discovery_bar(std::vector<double> p_values, std::size_t tried, double rate);

/// Student's interval. With few blocks it is wider than the resamples' percentiles, which would be too sure.
Interval interval_around(double value, double variance, std::size_t freedom);

/// The AP of `after` less that of `before` on some images, by a paired bootstrap.
Interval ap_difference(const Matches& before, const Matches& after, std::span<const std::size_t> images,
                       Blocks blocks, std::uint64_t seed);

/// What one detector gains over another.
struct Gain {
  Interval overall;
  std::map<std::string, std::map<std::string, Interval>> tags;  ///< By column, then by value.
};

Gain measure_gain(std::span<const Sample> samples, const Predictions& before, const Predictions& after,
                  std::size_t class_count, Blocks blocks, std::uint64_t seed);

/// The indices from 0 to count - 1.
std::vector<std::size_t> all_indices(std::size_t count);

void to_json(Json& json, const Interval& interval);
void to_json(Json& json, const Gain& gain);

}  // namespace blindspot
