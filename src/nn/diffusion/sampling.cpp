#include "nn/diffusion/sampling.h"

#include <deque>

namespace blindspot::nn {
namespace {

/// Pseudo linear multistep: Heun's method for the first step, and Adams-Bashforth's for the rest.
class Multistep {
 public:
  Tensor advance(const Schedule& schedule, const Tensor& latents, const Tensor& answer, const Step& step) {
    if (calls_++ == 1) return schedule.advance(first_latents_, (answer + answers_.front()) / 2, step);
    if (answers_.empty()) first_latents_ = latents;
    answers_.push_front(answer);
    if (answers_.size() > kWeights.size()) answers_.pop_back();
    Tensor blend = torch::zeros_like(answer);
    for (std::size_t age = 0; age < answers_.size(); ++age)
      blend.add_(answers_[age], kWeights[answers_.size() - 1][age] / 24);
    return schedule.advance(latents, blend, step);
  }

 private:
  static constexpr std::array<std::array<double, 4>, 4> kWeights = {
      {{24}, {36, -12}, {46, -32, 10}, {55, -59, 37, -9}}};

  int calls_ = 0;
  Tensor first_latents_;
  std::deque<Tensor> answers_;  ///< The newest first.
};

}  // namespace

Tensor sample(const Denoiser& denoiser, const Schedule& schedule, std::span<const Step> steps,
              const Sampling& job, const std::function<void()>& stepped) {
  const Conditions conditions =
      job.negative ? Conditions::join({*job.negative, job.conditions}) : job.conditions;
  const auto ask = [&](const Tensor& latents, double time) {
    const Tensor rows = job.negative ? torch::cat({latents, latents}) : latents;
    Tensor answer = denoiser({rows, rows.new_full({rows.size(0)}, time), conditions, job.guidance});
    if (!job.negative) return answer;
    const std::vector<Tensor> halves = answer.chunk(2);
    return torch::lerp(halves[0], halves[1], job.guidance);
  };

  Tensor latents = job.from_source ? steps.front().at.mix(job.source, job.noise) : job.noise;
  Multistep multistep;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    const Tensor answer = ask(latents, step.at.time);
    latents = schedule.multistep() ? multistep.advance(schedule, latents, answer, step)
                                   : schedule.advance(latents, answer, step);
    if (job.mask.defined()) {
      const Level next = index + 1 < steps.size() ? steps[index + 1].at : Level();
      latents = torch::lerp(next.mix(job.source, job.noise), latents, job.mask);
    }
    stepped();
  }
  return latents;
}

}  // namespace blindspot::nn
