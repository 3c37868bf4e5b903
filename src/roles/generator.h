#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dataset/image.h"

namespace blindspot {

struct Generated {
  Picture picture;
  /// The same scene and geometry before any change of light, weather or camera, for gates to compare with.
  /// Empty if the generator has none.
  cv::Mat plain;
  /// The names of the samples, besides the source, whose pixels are in the picture.
  std::vector<std::string> donors;
  std::string defect;  ///< Why its own generator rejects it, if it does.
};

/// The arguments of one call to a generator.
struct Commission {
  const Sample* source;
  std::string prompt;
  std::uint64_t seed;
};

/// Makes a labelled image from a real one and a prompt. Any thread may call it.
class Generator {
 public:
  virtual ~Generator() = default;

  virtual std::string name() const = 0;
  /// Changes whenever the same arguments would give another picture. Stored work is keyed by it.
  virtual std::string fingerprint() const = 0;
  /// Comes first, from one thread, with all that will be asked for: a network does its work here, in batches.
  virtual void prepare(std::span<const Commission> /*commissions*/) const {}
  /// The same arguments give the same pixels.
  virtual Generated generate(const Sample& source, const std::string& prompt, std::uint64_t seed) const = 0;
};

}  // namespace blindspot
