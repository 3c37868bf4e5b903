#include "models/detector/learner.h"

#include <torch/utils.h>

#include <numbers>

#include "core/error.h"
#include "models/detector/starting_point.h"
#include "nn/detector/loss.h"
#include "nn/gpu/precision.h"

namespace blindspot {
namespace {

constexpr double kWeightDecay = 0.05;
constexpr int kAverageEvery = 4;
/// Each rank's batch norms see only its own windows, and fewer give poor statistics.
constexpr int kLeastWindowsPerRank = 4;

/// A short warm-up, then half a cosine down to a fiftieth.
double schedule(int step, int steps) {
  const double warm_up = std::min(1.0, (step + 1) / std::clamp(0.05 * steps, 1.0, 500.0));
  return warm_up * (0.51 + 0.49 * std::cos(std::numbers::pi * step / steps));
}

std::vector<nn::Tensor> parameters_of(const nn::Weights& weights) {
  std::vector<nn::Tensor> parameters;
  std::ranges::copy_if(weights.tensors | std::views::values, std::back_inserter(parameters),
                       &nn::Tensor::requires_grad);
  return parameters;
}

/// Only filters decay.
std::vector<nn::ParameterGroup> parameter_groups(const nn::Weights& weights) {
  nn::ParameterGroup filters{.weight_decay = kWeightDecay}, others;
  for (const nn::Tensor& tensor : parameters_of(weights))
    (tensor.dim() > 1 ? filters : others).parameters.push_back(tensor);
  return {filters, others};
}

}  // namespace

Learner::Learner(const TrainJob& job, torch::Device device, Progress& progress)
    : job_(job),
      device_(device),
      windows_(job),
      live_(starting_point(job, progress)),
      network_(nn::Scope(live_.weights, device)
                   .learning(true)
                   .creating(job.start ? std::nullopt : std::optional(job.seed)),
               live_.architecture, std::ssize(job.classes)),
      average_(live_.weights.clone()),
      optimiser_(parameter_groups(live_.weights), {.beta2 = 0.99, .max_norm = 10}),
      gradients_(parameters_of(live_.weights)),
      part_(team().part_of(job.recipe.batch, kLeastWindowsPerRank)) {
  const nn::Work step = [this](const auto& in) { return descend({in[0], in[1]}, in[2]); };
  // Talk between ranks cannot be recorded.
  descend_ = team().size() == 1 ? nn::replayed(step, device) : nn::uploading(step, device);
  if (const int idle = team().sum(part_.count == 0 ? 1.0 : 0.0); idle > 0 && !job.name.empty()) {
    progress.warn(fmt::format("{} of {} ranks have no part in training {}; --batch {} would use them all",
                              idle, team().size(), job.name, team().size() * kLeastWindowsPerRank));
  }
}

Batch Learner::batch_at(int step) {
  return part_.count > 0 ? to_batch(windows_.batch(step, part_), device_)
                         : Batch{torch::empty(0), torch::empty(0)};
}

double Learner::learn(int step) {
  if (step != next_step_) next_ = batch_at(step);
  const nn::Tensor rate = torch::scalar_tensor(job_.recipe.learning_rate * schedule(step, job_.steps));
  const nn::Tensor loss = descend_({next_.bytes, next_.targets, rate});
  if ((job_.steps - 1 - step) % kAverageEvery == 0) update_average(step);
  // A GPU is still at work, so the next batch costs no time.
  next_step_ = step + 1;
  next_ = batch_at(next_step_);

  const double value = team().sum(loss.item<double>());
  if (!std::isfinite(value)) throw Error("training diverged at step {}; lower --learning-rate", step + 1);
  return value;
}

nn::Tensor Learner::descend(const Batch& batch, const nn::Tensor& rate) {
  const auto forward = [&] {
    const nn::MixedPrecision mixed(device_);
    return network_(to_images(batch.bytes));
  };
  nn::DetectionLoss part{torch::zeros({0, 3}, device_), torch::zeros({0}, device_)};
  if (part_.count > 0) part = nn::detection_loss(forward(), batch.targets);
  // The whole batch's matches divide each rank's terms.
  if (team().size() > 1)
    part.qualities = part.qualities.new_full({1}, team().sum(part.qualities.sum().item<double>()));
  const nn::Tensor loss = part.of_batch().sum();
  gradients_.backward(loss);
  optimiser_.step(rate);
  return loss.detach();
}

/// The average reaches back over about a twentieth of the steps so far, and at most 2,000.
void Learner::update_average(int step) {
  const torch::NoGradGuard no_grad;
  const double weight = std::min(1.0, kAverageEvery / std::min((step + 1) / 20.0, 2000.0));
  std::vector<nn::Tensor> averages, latest;
  for (const auto& [name, tensor] : average_.tensors) {
    if (!tensor.is_floating_point()) continue;
    averages.push_back(tensor);
    latest.push_back(live_.weights.at(name));
  }
  at::_foreach_lerp_(averages, latest, weight);
}

StoredDetector Learner::averaged() const {
  return {live_.architecture, live_.classes, live_.size, average_.clone(),
          std::max(job_.recipe.window_width, job_.recipe.window_height)};
}

nn::Weights Learner::state() const {
  nn::Weights state;
  state.insert("live.", live_.weights);
  state.insert("average.", average_);
  state.insert("optimiser.", optimiser_.state());
  return state;
}

void Learner::restore(const nn::Weights& saved) {
  const torch::NoGradGuard no_grad;
  for (const auto& [name, tensor] : state().tensors) tensor.copy_(saved.at(name, tensor.sizes()));
}

}  // namespace blindspot
