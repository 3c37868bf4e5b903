#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/progress.h"
#include "dataset/dataset.h"

namespace blindspot {

/// What is kept of a decoded image to compare it with others: under 2 kB.
struct Fingerprint {
  static constexpr int kDetailSide = 32;
  static constexpr int kColourSide = 16;

  std::string digest;  ///< Of the file's bytes.
  std::string fault;   ///< Why the image could not be decoded, in which case the rest is empty.
  /// A grey thumbnail less its own blur, so that lighting hardly counts and layout does.
  std::array<std::int8_t, kDetailSide * kDetailSide> detail{};
  float detail_norm = 0;
  std::array<std::uint8_t, kColourSide * kColourSide * 3> colours{};
};

/// Decodes each sample's image once, on all threads.
std::vector<Fingerprint> take_fingerprints(std::span<const Sample* const> samples, Progress& progress);

/// The correlation of two images' detail: near 0 for unrelated photos, over 0.7 for one camera's frames.
float likeness(const Fingerprint& a, const Fingerprint& b);

/// Disjoint sets of numbers, each named by its smallest.
class Groups {
 public:
  explicit Groups(std::size_t count);
  std::size_t of(std::size_t member);
  void join(std::size_t a, std::size_t b);

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace blindspot
