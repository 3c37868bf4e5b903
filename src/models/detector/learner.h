#pragma once

#include "models/detector/batch.h"
#include "models/detector/stored_detector.h"
#include "models/detector/windows.h"
#include "nn/detector/network.h"
#include "nn/gpu/replay.h"
#include "nn/gradient_sum.h"
#include "nn/optimiser.h"

namespace blindspot {

/// A detector in training: its weights, their running average and the optimiser.
class Learner {
 public:
  Learner(const TrainJob& job, torch::Device device, Progress& progress);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  /// Takes step number `step` of the job, with the team's other ranks, and returns its loss.
  double learn(int step);

  /// A copy of the detector with averaged weights, which is the one to use.
  StoredDetector averaged() const;

  /// All that a resumed job needs, not copied.
  nn::Weights state() const;
  void restore(const nn::Weights& state);

 private:
  Batch batch_at(int step);
  nn::Tensor descend(const Batch& batch, const nn::Tensor& rate);
  void update_average(int step);

  const TrainJob& job_;
  torch::Device device_;
  Windows windows_;
  StoredDetector live_;
  nn::DetectorNetwork network_;
  nn::Weights average_;
  nn::AdamW optimiser_;
  nn::GradientSum gradients_;
  Portion part_;  ///< This rank's windows of each batch.
  nn::Work descend_;
  Batch next_;
  int next_step_ = -1;
};

}  // namespace blindspot
