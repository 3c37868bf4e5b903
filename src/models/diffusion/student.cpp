#include "models/diffusion/student.h"

#include <torch/utils.h>

#include "core/error.h"
#include "core/team.h"
#include "nn/diffusion/adapters.h"

namespace blindspot {
namespace {

using nn::Tensor;

/// FLUX.2's levels depend on the steps of sampling. Training takes those of its undistilled model.
constexpr int kSamplingSteps = 50;

double usual_rate(const PainterTuning& job) {
  if (job.optimiser == PainterTuning::Optimiser::prodigy) return 1;
  return job.model == kFromScratch ? 1e-3 : trains_all(job) ? 1e-5 : 1e-4;
}

}  // namespace

bool trains_all(const PainterTuning& job) {
  return job.model == kFromScratch || job.method == PainterTuning::Method::all;
}

Student::Student(const PainterTuning& job, const DiffusionCheckpoint& checkpoint, torch::Device device)
    : job_(job),
      device_(device),
      habits_(checkpoint, device),
      schedule_(checkpoint.scheduler),
      generator_(at::globalContext().defaultGenerator(device).clone()) {
  nn::Weights weights = load_denoiser_weights(checkpoint, device);
  const bool all = trains_all(job);
  if (!all && job.method == PainterTuning::Method::lora) nn::add_lora(weights, job.rank, job.seed);
  if (!all && job.method == PainterTuning::Method::lokr) nn::add_lokr(weights, job.factor, job.seed);
  // What learns stays in float. The rest is in bfloat16 on a GPU, where gradients then need no scaling.
  const torch::Dtype type = all || device.is_cpu() ? torch::kFloat32 : torch::kBFloat16;
  denoiser_ = nn::denoiser(nn::Scope(weights, device).typed(type).learning(all), checkpoint.denoiser.config);

  std::vector<Tensor> parameters;
  for (const auto& [name, tensor] : weights.tensors) {
    if (tensor.requires_grad()) parameters.push_back(tuned_.tensors[name] = tensor);
  }
  if (job.optimiser == PainterTuning::Optimiser::prodigy) {
    optimiser_ = nn::Prodigy(parameters);
  } else {
    optimiser_ = nn::AdamW({{.parameters = parameters}});
  }
  gradients_.emplace(parameters);
}

double Student::learn(int step, TrainingSet& set, int at_once) {
  for (const auto& [name, tensor] : tuned_.tensors) tensor.mutable_grad().reset();
  std::map<std::vector<std::int64_t>, std::vector<Lesson>> by_size;
  const Portion part = team().part_of(job_.batch);
  for (std::size_t index = 0; index < part.count; ++index) {
    const std::size_t place = static_cast<std::size_t>(step) * job_.batch + part.first + index;
    const TrainingSet::Item item = set.draw(place);
    by_size[item.latents.sizes().vec()].emplace_back(item, derive_seed(job_.seed, "noise", place));
  }

  Tensor total = torch::zeros({}, device_), share = total.clone();
  for (const auto& [size, alike] : by_size) {
    for (std::size_t first = 0; first < alike.size(); first += at_once) {
      const auto lessons =
          std::span(alike).subspan(first, std::min<std::size_t>(at_once, alike.size() - first));
      if (share.requires_grad()) share.backward();
      share = loss(lessons) * (static_cast<double>(lessons.size()) / job_.batch);
      total += share.detach();
    }
  }
  gradients_->backward(share);
  const double value = team().sum(total.item<double>());
  if (!std::isfinite(value)) throw Error("tuning diverged at step {}; lower the learning rate", step + 1);
  std::visit([&](auto& optimiser) { optimiser.step(rate_at(step)); }, *optimiser_);
  return value;
}

Tensor Student::loss(std::span<const Lesson> lessons) {
  std::vector<Tensor> images, noisy, targets;
  std::vector<nn::Conditions> conditions;
  for (const auto& [item, seed] : lessons) {
    images.push_back(item.latents);
    conditions.push_back(item.conditions);
  }
  images = torch::cat(images).to(device_).to(torch::kFloat32).split(1);
  const cv::Size size =
      cv::Size(images[0].size(3), images[0].size(2)) * static_cast<int>(habits_.latents.stride);

  std::vector<float> times, scales;
  for (std::size_t index = 0; index < lessons.size(); ++index) {
    Random random(lessons[index].second);
    generator_.set_current_seed(random.bits());
    const Tensor epsilon = torch::randn(images[index].sizes(), generator_, images[index].options());
    const nn::Level level = schedule_.draw(random, habits_.log_shift(size, kSamplingSteps));
    times.push_back(level.time);
    scales.push_back(schedule_.error_scale(level));
    noisy.push_back(level.mix(images[index], epsilon));
    targets.push_back(schedule_.target(images[index], epsilon, level));
  }
  const Tensor answers = denoiser_(
      {torch::cat(noisy), torch::tensor(times).to(device_), nn::Conditions::join(conditions).to(device_)});
  return ((answers - torch::cat(targets)) * torch::tensor(scales).to(device_).view({-1, 1, 1, 1}))
      .square()
      .mean();
}

/// After a warm-up an adapter's rate stays, and that of all weights falls to zero.
double Student::rate_at(int step) const {
  const double warmth = std::min(1.0, (step + 1.0) / std::clamp(job_.steps / 10, 1, 100));
  const double left = trains_all(job_) ? 1 - static_cast<double>(step) / job_.steps : 1;
  return job_.learning_rate.value_or(usual_rate(job_)) * warmth * left;
}

nn::Weights Student::state() const {
  nn::Weights state;
  state.insert("tuned.", tuned_);
  state.insert("optimiser.",
               std::visit([](const auto& optimiser) { return optimiser.state(); }, *optimiser_));
  return state;
}

void Student::restore(const nn::Weights& saved) {
  const torch::NoGradGuard no_grad;
  for (const auto& [name, tensor] : state().tensors) tensor.copy_(saved.at(name, tensor.sizes()));
}

}  // namespace blindspot
