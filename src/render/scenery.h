#pragma once

#include <span>

#include "core/random.h"
#include "dataset/image.h"

namespace blindspot {

/// Paints over every object, with reflections of what lies to its left and right, and keeps the labels.
void erase_objects(Picture& picture);

/// Photos to stand objects in. Any thread may use it.
class Scenery {
 public:
  /// The samples must outlive it.
  explicit Scenery(std::span<const Sample> photos);

  /// The emptier a photo is, the likelier.
  const Sample& draw(Random& random) const;

 private:
  std::span<const Sample> photos_;
  std::vector<double> cumulative_weights_;
};

}  // namespace blindspot
