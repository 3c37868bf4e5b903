#pragma once

#include "core/random.h"
#include "core/team.h"
#include "models/detector/picture_cache.h"
#include "roles/trainer.h"

namespace blindspot {

/// The augmented windows that a job trains on. Each depends only on the job and its own number, so batches
/// are made in parallel, and a resumed job sees what an unbroken one would have.
class Windows {
 public:
  explicit Windows(const TrainJob& job) : job_(job), cache_(job.recipe.size) {}

  /// A part of the batch of a step.
  std::vector<Picture> batch(int step, Portion part);

 private:
  /// Which sample is at a position of the endless run of shuffled epochs.
  std::size_t sample_at(std::size_t position);
  /// Another sample to mix into a window.
  const Sample& any_sample(Random& random) const;
  Picture window(const Sample& first, bool may_mosaic, Random& random);
  void draw_view(const Sample& sample, const cv::Rect& cell, Picture& window, Random& random);

  const TrainJob& job_;
  PictureCache cache_;
  std::size_t epoch_ = 0;
  std::vector<std::size_t> order_;
  std::vector<const Sample*> pool_;  ///< Of large images: the few that this step may draw from.
};

}  // namespace blindspot
