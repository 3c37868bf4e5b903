#include "models/diffusion/habits.h"

namespace blindspot {

Habits::Habits(const DiffusionCheckpoint& checkpoint, torch::Device device)
    : family(checkpoint.family),
      scheduler(checkpoint.scheduler),
      latents(nn::latent_shape(checkpoint.autoencoder.config)),
      token_side(latents.stride * (family == Family::flux1 ? 2 : 1)) {
  const nn::Config& denoiser = checkpoint.denoiser.config;
  if (family == Family::stable_diffusion) {
    steps = checkpoint.index.size("usual_steps", 50);
    guidance = checkpoint.index.number("usual_guidance", 7.5);
    takes_mask = denoiser.size("in_channels", 4) == 2 * latents.channels + 1;
    least_side = side = denoiser.size("sample_size", 64) * latents.stride;
  } else {
    const bool embeds_guidance = family == Family::flux1 && denoiser.flag("guidance_embeds", false);
    classifier_free = family == Family::klein && !checkpoint.index.flag("is_distilled", false);
    steps = classifier_free ? 50 : embeds_guidance ? 28 : 4;
    guidance = classifier_free ? 4 : embeds_guidance ? 3.5 : 1;
    side = checkpoint.autoencoder.config.size("sample_size", 1024);
    least_side = side / 2;
  }
  // FLUX overflows in float16.
  if (!device.is_cpu()) type = family == Family::stable_diffusion ? torch::kFloat16 : torch::kBFloat16;
}

cv::Size Habits::with_area(cv::Size size, double side) const {
  const double scale = side / std::sqrt(cv::Size2d(size).area()) / token_side;
  return cv::Size(std::max(cvRound(size.width * scale), 1), std::max(cvRound(size.height * scale), 1)) *
         token_side;
}

cv::Size Habits::working_size(cv::Size size) const {
  // From three quarters of the least area to one and a half times the usual one.
  const double asked = std::sqrt(cv::Size2d(size).area());
  return with_area(size, asked < 0.866 * least_side ? least_side : asked > 1.225 * side ? side : asked);
}

double Habits::log_shift(cv::Size size, int count) const {
  const double tokens = (size / token_side).area();
  if (family == Family::klein) {
    // Black Forest Labs' fit: a line in the tokens for 10 steps, and one for 200.
    const double few = 8.73809524e-05 * tokens + 1.89833333, many = 0.00016927 * tokens + 0.45666666;
    return tokens > 4300 ? many : std::lerp(few, many, (count - 10) / 190.0);
  }
  const double least = scheduler.number("base_image_seq_len", 256);
  return std::lerp(scheduler.number("base_shift", 0.5), scheduler.number("max_shift", 1.15),
                   (tokens - least) / (scheduler.number("max_image_seq_len", 4096) - least));
}

}  // namespace blindspot
