#include "nn/diffusion/schedule.h"

#include "core/error.h"

namespace blindspot::nn {
namespace {

constexpr int kTimes = 1000;

/// The product of 1 - β up to each time.
std::vector<double> squared_signals(const Config& config) {
  const std::string shape = config.word("beta_schedule", "linear");
  if (shape != "linear") config.require(R"({"beta_schedule": "scaled_linear"})");
  const double power = shape == "linear" ? 1 : 2;
  const double first = std::pow(config.number("beta_start", 1e-4), 1 / power);
  const double last = std::pow(config.number("beta_end", 0.02), 1 / power);
  std::vector<double> signals(kTimes);
  double product = 1;
  for (int time = 0; time < kTimes; ++time)
    signals[time] = product *= 1 - std::pow(std::lerp(first, last, time / (kTimes - 1.0)), power);
  return signals;
}

}  // namespace

Schedule::Schedule(const Config& config) {
  config.require(R"({"num_train_timesteps": 1000, "trained_betas": null, "rescale_betas_zero_snr": false,
      "thresholding": false, "invert_sigmas": false, "shift_terminal": null, "stochastic_sampling": false,
      "time_shift_type": "exponential"})");
  const std::string kind = config.kind();
  const bool flow = kind == "FlowMatchEulerDiscreteScheduler";
  const std::map<std::string, Prediction> predictions = {{"epsilon", Prediction::epsilon},
                                                         {"v_prediction", Prediction::velocity},
                                                         {"sample", Prediction::image},
                                                         {"flow_prediction", Prediction::flow}};
  const auto found = predictions.find(config.word("prediction_type", flow ? "flow_prediction" : "epsilon"));
  if (found == predictions.end()) throw Error("{}: its prediction_type is not supported", config.origin);
  prediction_ = found->second;

  if (flow) {
    config.require(
        R"({"use_karras_sigmas": false, "use_exponential_sigmas": false, "use_beta_sigmas": false})");
    if (!config.flag("use_dynamic_shifting", false)) fixed_shift_ = config.number("shift", 1);
    if (config.flag("clip_sample", false)) clip_ = 1;
    return;
  }
  const bool ddim = kind == "DDIMScheduler";
  multistep_ = kind == "PNDMScheduler" && config.flag("skip_prk_steps", false);
  as_named_ = ddim || multistep_;
  signals_ = squared_signals(config);
  if (!config.flag("set_alpha_to_one", ddim)) final_signal_ = signals_.front();
  spacing_ = as_named_ ? config.word("timestep_spacing", "leading") : "trailing";
  offset_ = config.number("steps_offset", 0) > 0 ? 1 : 0;
  if (ddim && config.flag("clip_sample", true)) clip_ = config.number("clip_sample_range", 1);
}

Level Schedule::flow_level(double noise, double log_shift) const {
  const double shift = fixed_shift_.value_or(std::exp(log_shift));
  const double shifted = shift * noise / (1 + (shift - 1) * noise);
  return {kTimes * shifted, 1 - shifted, shifted};
}

Level Schedule::discrete_level(int time) const {
  const double squared = time < 0 ? final_signal_ : signals_[std::min(time, kTimes - 1)];
  return {static_cast<double>(time), std::sqrt(squared), std::sqrt(1 - squared)};
}

std::vector<int> Schedule::discrete_times(int count) const {
  std::vector<int> times;
  for (int left = count - 1; left >= 0; --left) {
    if (spacing_ == "leading") {
      times.push_back(left * (kTimes / count) + offset_);
    } else if (spacing_ == "trailing") {
      times.push_back(std::lrint((left + 1.0) * kTimes / count) - 1);
    } else {
      times.push_back(std::lrint(left * (kTimes - 1.0) / std::max(count - 1, 1)));
    }
  }
  return times;
}

std::vector<Step> Schedule::steps(int count, double strength, double log_shift) const {
  std::vector<Step> steps;
  if (flows()) {
    const int skipped = std::min<int>(count - count * strength, count - 1);
    for (int left = count - skipped; left > 0; --left) {
      const Level level = flow_level(1.0 * left / count, log_shift);
      steps.push_back({level, level, flow_level((left - 1.0) / count, log_shift)});
    }
    return steps;
  }
  std::vector<int> times = discrete_times(count);
  // With no earlier answers to extrapolate from, the first step is taken twice, as in Heun's method.
  if (multistep_ && count > 1) times.insert(times.begin() + 1, int{times[1]});
  const int stride = kTimes / count;
  for (const int time : times | std::views::drop(count - std::max<int>(count * strength, 1))) {
    const int from = multistep_ && steps.size() == 1 ? time + stride : time;
    steps.push_back({discrete_level(time), discrete_level(from), discrete_level(from - stride)});
  }
  return steps;
}

Tensor Schedule::advance(const Tensor& latents, const Tensor& answer, const Step& step) const {
  const double signal = step.from.signal, noise = step.from.noise;
  Tensor image, epsilon;
  switch (prediction_) {
    case Prediction::epsilon:
      image = (latents - noise * answer) / signal;
      epsilon = answer;
      break;
    case Prediction::velocity:
      image = signal * latents - noise * answer;
      epsilon = noise * latents + signal * answer;
      break;
    case Prediction::image:
      image = answer;
      epsilon = (latents - signal * answer) / noise;
      break;
    case Prediction::flow:
      image = latents - noise * answer;
      epsilon = latents + signal * answer;
      break;
  }
  return step.to.mix(clip_ ? image.clamp(-*clip_, *clip_) : image, epsilon);
}

Level Schedule::draw(Random& random, double log_shift) const {
  if (!flows()) return discrete_level(random.index(kTimes));
  // The faintest trace of an image gives its overall look away. So a model that predicts images gets noise
  // alone one time in six, and must then rely on the prompt.
  if (prediction_ == Prediction::image) return flow_level(std::min(random.uniform(0, 1.2), 1.0), log_shift);
  // Logit-normal (Esser et al., arXiv:2403.03206).
  return flow_level(1 / (1 + std::exp(random.normal())), log_shift);
}

Tensor Schedule::target(const Tensor& image, const Tensor& epsilon, const Level& level) const {
  if (prediction_ == Prediction::velocity) return level.signal * epsilon - level.noise * image;
  if (prediction_ == Prediction::flow) return epsilon - image;
  return prediction_ == Prediction::image ? image : epsilon;
}

double Schedule::error_scale(const Level& level) const {
  // Under little noise an image's errors are small, yet all its detail is learnt there. So they count as
  // errors of the flow do (Li and He, arXiv:2511.13720).
  return flows() && prediction_ == Prediction::image ? 1 / std::max(level.noise, 0.2) : 1;
}

}  // namespace blindspot::nn
