#pragma once

#include "core/random.h"
#include "dataset/dataset.h"

namespace blindspot {

inline const std::vector<std::string> kThreeClasses{"car", "truck", "bus"};

/// Images of 640 × 480 with up to a dozen boxes each, of all sizes and classes.
inline std::vector<Sample> fabricate_samples(std::size_t count, Random& random) {
  std::vector<Sample> samples(count, {.width = 640, .height = 480});
  for (Sample& sample : samples) {
    sample.objects.resize(1 + random.index(12));
    for (Object& object : sample.objects) {
      const double side = random.log_uniform(12, 140);
      object.label = static_cast<int>(random.weighted(std::array{6.0, 3.0, 1.0}));
      object.box = {random.uniform(0, 640 - side), random.uniform(0, 480 - side), side, side};
    }
  }
  return samples;
}

/// A detector that finds each object with the chance `recall(image, object)`, a little off, and sees things
/// that are not there.
Predictions fabricate_predictions(const std::vector<Sample>& samples, Random& random, auto recall) {
  Predictions predictions(samples.size());
  for (std::size_t image = 0; image < samples.size(); ++image) {
    for (const Object& object : samples[image].objects) {
      const Box near = object.box.moved(object.box.width * random.normal(0, 0.08), 0);
      if (random.chance(recall(image, object))) {
        predictions[image].push_back({object.label, near, random.uniform(0.3, 1)});
      } else if (random.chance(0.5)) {
        predictions[image].push_back({object.label, near.moved(0, near.height / 2), random.uniform(0, 0.6)});
      }
    }
  }
  return predictions;
}

inline Predictions fabricate_predictions(const std::vector<Sample>& samples, Random& random, double recall) {
  return fabricate_predictions(samples, random, [=](std::size_t, const Object&) { return recall; });
}

inline std::vector<int> blocks_of(std::size_t length, std::size_t count) {
  std::vector<int> blocks(count);
  for (std::size_t image = 0; image < count; ++image) blocks[image] = image / length;
  return blocks;
}

}  // namespace blindspot
