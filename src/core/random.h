#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <span>
#include <string_view>

#include "core/hash.h"

namespace blindspot {

/// The seed of item `index` of `stage`. Work that draws from it alone can be batched, reordered or resumed.
inline std::uint64_t derive_seed(std::uint64_t seed, std::string_view stage, std::uint64_t index = 0) {
  return stable_hash({reinterpret_cast<const char*>(&index), sizeof index}, stable_hash(stage, seed));
}

/// The draws of one piece of work.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  double uniform(double low = 0, double high = 1) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  double log_uniform(double low, double high) { return std::exp(uniform(std::log(low), std::log(high))); }
  double normal(double mean = 0, double deviation = 1) {
    return mean + deviation * std::normal_distribution()(engine_);
  }
  bool chance(double probability) { return uniform() < probability; }
  /// From 0 to count - 1.
  std::size_t index(std::size_t count) {
    return std::uniform_int_distribution<std::size_t>(0, count - 1)(engine_);
  }
  /// An index, with a chance in proportion to its weight.
  std::size_t weighted(std::span<const double> weights) {
    return std::discrete_distribution<std::size_t>(weights.begin(), weights.end())(engine_);
  }
  const auto& pick(const auto& items) { return items[index(std::size(items))]; }
  void shuffle(auto& items) { std::ranges::shuffle(items, engine_); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace blindspot
