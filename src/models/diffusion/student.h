#pragma once

#include <variant>

#include "models/diffusion/training_set.h"
#include "nn/diffusion/schedule.h"
#include "nn/gradient_sum.h"
#include "nn/prodigy.h"

namespace blindspot {

/// Whether a job trains the denoiser's own weights, and no adapter.
bool trains_all(const PainterTuning& job);

/// A denoiser in training, with its optimiser.
class Student {
 public:
  /// Keeps `job`.
  Student(const PainterTuning& job, const DiffusionCheckpoint& checkpoint, torch::Device device);

  /// Takes a step, whose draws depend on its number alone, with up to `at_once` images in memory. Returns
  /// the loss. A call that runs out of memory may be repeated.
  double learn(int step, TrainingSet& set, int at_once);

  /// The tensors that learn.
  const nn::Weights& tuned() const { return tuned_; }
  /// Those and the optimiser's, not copied.
  nn::Weights state() const;
  void restore(const nn::Weights& saved);

 private:
  /// An item, and the seed of its noise.
  using Lesson = std::pair<TrainingSet::Item, std::uint64_t>;

  /// The mean of the losses of items of one size.
  nn::Tensor loss(std::span<const Lesson> lessons);
  double rate_at(int step) const;

  const PainterTuning& job_;
  torch::Device device_;
  Habits habits_;
  nn::Schedule schedule_;
  at::Generator generator_;
  nn::Denoiser denoiser_;
  nn::Weights tuned_;
  std::optional<std::variant<nn::AdamW, nn::Prodigy>> optimiser_;
  std::optional<nn::GradientSum> gradients_;
};

}  // namespace blindspot
