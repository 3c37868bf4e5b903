#pragma once

#include <optional>
#include <vector>

#include "core/random.h"
#include "nn/diffusion/config.h"
#include "nn/weights.h"

namespace blindspot::nn {

/// A point between an image and noise, where latents are signal · image + noise · ε.
struct Level {
  double time = 0;  ///< As the denoiser is told it.
  double signal = 1;
  double noise = 0;

  Tensor mix(const Tensor& image, const Tensor& epsilon) const {
    return torch::add(image * signal, epsilon, noise);
  }
};

/// The denoiser is asked `at` a level, and its answer takes latents `from` one `to` another.
struct Step {
  Level at, from, to;
};

/// How a model's noise is laid out in time, and what its denoiser predicts: diffusers' DDIM, PNDM and
/// flow-matching Euler schedulers. All three estimate the image and ε, and mix them anew for the next level.
class Schedule {
 public:
  /// Another scheduler over the same noise, such as DPM-Solver, is run as DDIM.
  explicit Schedule(const Config& config);

  /// Whether it is the very scheduler that the configuration names.
  bool as_named() const { return as_named_; }
  /// Whether answers are extrapolated from the last four (Liu et al., arXiv:2202.09778).
  bool multistep() const { return multistep_; }

  /// The last `strength` of `count` steps, and at least one. A flow that shifts with the size of the image
  /// moves each level's odds of noise by exp(`log_shift`).
  std::vector<Step> steps(int count, double strength, double log_shift) const;
  Tensor advance(const Tensor& latents, const Tensor& answer, const Step& step) const;

  /// A level to train at, and the right answer there.
  Level draw(Random& random, double log_shift) const;
  Tensor target(const Tensor& image, const Tensor& epsilon, const Level& level) const;
  /// What an error of the answer is multiplied by, before it is squared.
  double error_scale(const Level& level) const;

 private:
  enum class Prediction { epsilon, velocity, image, flow };

  bool flows() const { return signals_.empty(); }
  Level flow_level(double noise, double log_shift) const;
  Level discrete_level(int time) const;
  std::vector<int> discrete_times(int count) const;

  std::vector<double> signals_;  ///< Squared, for each time. A flow has none.
  double final_signal_ = 1;      ///< Squared too.
  std::string spacing_;
  int offset_ = 0;
  std::optional<double> fixed_shift_;
  std::optional<double> clip_;  ///< The bound of the estimated image.
  Prediction prediction_;
  bool multistep_ = false;
  bool as_named_ = true;
};

}  // namespace blindspot::nn
