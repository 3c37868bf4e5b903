#include "models/diffusion/native_painter.h"

#include <ATen/CPUGeneratorImpl.h>
#include <torch/utils.h>

#include <set>

#include "core/error.h"
#include "models/diffusion/adapter_files.h"
#include "models/diffusion/pacing.h"
#include "models/diffusion/pixels.h"

namespace blindspot {
namespace {

using nn::Tensor;

/// Changes when the same model and request would give another picture.
constexpr int kPainterVersion = 1;
/// The requests whose prompts are encoded in one go. FLUX.2-klein's take 2 GB.
constexpr std::size_t kRequestsInTurn = 256;

void check(const PaintRequest& request) {
  if (request.size.empty()) throw Error("a picture must have a width and a height");
  const auto fits = [&](const cv::Mat& pixels, int type) {
    return pixels.empty() || (pixels.size() == request.size && pixels.type() == type);
  };
  if (!fits(request.image, CV_8UC3) || !fits(request.mask, CV_8UC1))
    throw Error("an image to edit and its mask must have the size of the result");
  if (request.image.empty() && !request.mask.empty()) throw Error("a mask needs an image");
}

double strength_of(const PaintRequest& request) {
  return request.image.empty() ? 1 : std::clamp(request.strength, 0.0, 1.0);
}

/// Requests of one kind can share a batch.
auto kind_of(const PaintRequest& request, const Habits& habits) {
  const cv::Size size = habits.working_size(request.size);
  return std::tuple(size.width, size.height, request.image.empty(), request.mask.empty(),
                    strength_of(request));
}

nn::Sampling joined(const std::vector<nn::Sampling>& parts) {
  nn::Sampling all = parts.front();
  for (const nn::Sampling& part : parts | std::views::drop(1)) {
    for (const auto tensor : {&nn::Sampling::noise, &nn::Sampling::source, &nn::Sampling::mask}) {
      if ((all.*tensor).defined()) all.*tensor = torch::cat({all.*tensor, part.*tensor});
    }
    all.conditions = nn::Conditions::join({all.conditions, part.conditions});
    if (all.negative) all.negative = nn::Conditions::join({*all.negative, *part.negative});
  }
  return all;
}

}  // namespace

NativePainter::NativePainter(const PainterOptions& options, torch::Device device, Progress& progress)
    : name_(options.model),
      device_(device),
      checkpoint_(fetch_checkpoint(options.model, device.is_cpu(), progress)),
      habits_(checkpoint_, device),
      schedule_(checkpoint_.scheduler),
      steps_(options.steps.value_or(habits_.steps)),
      guidance_(options.guidance.value_or(habits_.guidance)),
      batch_(options.batch) {
  std::string others = fmt::format("{} {} {} ", kPainterVersion, steps_, guidance_);
  for (const fs::path& adapter : options.adapters) {
    const fs::path& file = checkpoint_.adapters.emplace_back(find_adapter(adapter));
    if (const auto settings = adapter_settings(file)) others += sample_digest(*settings);
  }
  if (!options.decoder.empty()) {
    tiny_decoder_ = fetch_network(options.decoder, progress);
    if (tiny_decoder_->config.size("latent_channels", 4) != habits_.latents.channels)
      throw Error("the decoder {} is for another model than {}", options.decoder, name_);
    others += sample_digest(tiny_decoder_->weights);
  }
  fingerprint_ = digest(checkpoint_.fingerprint() + others);

  if (!schedule_.as_named())
    progress.say(
        fmt::format("Running {} with DDIM in place of its {}.", name_, checkpoint_.scheduler.kind()));
  if (guidance_ > 1 && !habits_.classifier_free && habits_.guidance == 1)
    progress.warn(fmt::format("{} is distilled, so guidance does nothing", name_));
}

void NativePainter::paint(std::span<const PaintRequest> requests, const Sink& sink, Progress& progress) {
  const auto finish = [&](std::size_t index, const Tensor& image) {
    const PaintRequest& request = requests[index];
    const cv::Mat pixels = to_pixels(image, request.size);
    sink(index, request.mask.empty() ? pixels : blended(pixels, request.image, request.mask));
  };
  paint_tensors(requests, finish, progress);
}

void NativePainter::paint_tensors(std::span<const PaintRequest> requests, const TensorSink& sink,
                                  Progress& progress) {
  std::ranges::for_each(requests, check);
  Forecast forecast("Painting", requests.size() * steps_, progress);
  std::size_t done = 0;
  while (done < requests.size()) {
    const auto turn = requests.subspan(done, std::min(kRequestsInTurn, requests.size() - done));
    encode_prompts(turn, progress);
    std::map<decltype(kind_of({}, habits_)), std::vector<const PaintRequest*>> kinds;
    for (const PaintRequest& request : turn) kinds[kind_of(request, habits_)].push_back(&request);
    for (const auto& [kind, alike] : kinds) {
      for (Batch left = alike; !left.empty();) {
        std::vector<Tensor> images;
        within_memory(batch_, progress, [&] {
          const Batch batch = left.first(std::min<std::size_t>(batch_, left.size()));
          images = paint_batch(batch, [&](double share) {
            forecast.advance(std::llround((done + share * batch.size()) * steps_));
          });
        });
        for (std::size_t i = 0; i < images.size(); ++i) sink(left[i] - requests.data(), images[i]);
        done += images.size();
        left = left.subspan(images.size());
      }
    }
  }
}

void NativePainter::encode_prompts(std::span<const PaintRequest> requests, Progress& progress) {
  std::set<std::string> needed;
  for (const PaintRequest& request : requests) {
    needed.insert(request.prompt);
    if (guided()) needed.insert(request.negative);
  }
  if (prompts_.size() > kRequestsInTurn)
    std::erase_if(prompts_, [&](const auto& entry) { return !needed.contains(entry.first); });
  std::erase_if(needed, [&](const std::string& prompt) { return prompts_.contains(prompt); });
  if (needed.empty()) return;

  // FLUX's text encoders are as large as its denoisers, so the two take turns in memory.
  const bool alone = checkpoint_.family != Family::stable_diffusion;
  if (alone) denoiser_ = nullptr;
  int one = 1;
  within_memory(one, progress, [&] {
    const torch::NoGradGuard no_grad;
    if (!text_encoder_) text_encoder_ = load_text_encoder(checkpoint_, habits_, device_);
    for (std::size_t done = 0; const std::string& prompt : needed) {
      prompts_[prompt] = text_encoder_(prompt);
      progress.advance("Encoding prompts", ++done, needed.size());
    }
  });
  if (alone) text_encoder_ = nullptr;
}

void NativePainter::load_image_networks() {
  if (!autoencoder_.encode) autoencoder_ = load_autoencoder(checkpoint_, habits_, device_);
  if (tiny_decoder_) {
    nn::Weights weights = nn::read_weights(tiny_decoder_->weights);
    autoencoder_.decode =
        nn::tiny_decoder(nn::Scope(weights, device_).typed(habits_.type), tiny_decoder_->config);
  }
  nn::Weights weights = load_denoiser_weights(checkpoint_, device_);
  denoiser_ = nn::denoiser(nn::Scope(weights, device_).typed(habits_.type), checkpoint_.denoiser.config);
}

nn::Sampling NativePainter::prepare(const PaintRequest& request) const {
  const cv::Size size = habits_.working_size(request.size);
  const std::array cells = {size.height / habits_.latents.stride, size.width / habits_.latents.stride};
  // Noise is drawn on the CPU, as diffusers advises, so that a seed means the same on every device.
  nn::Sampling job = {.noise = torch::randn({1, habits_.latents.channels, cells[0], cells[1]},
                                            at::detail::createCPUGenerator(request.seed))
                                   .to(device_),
                      .from_source = strength_of(request) < 1,
                      .conditions = prompts_.at(request.prompt).to(device_),
                      .guidance = guidance_};
  const bool edits = !request.image.empty(), masked = !request.mask.empty();
  const Tensor image = edits ? image_tensor(request.image, size, device_)
                             : job.noise.new_zeros({1, 3, size.height, size.width});
  const Tensor mask =
      masked ? mask_tensor(request.mask, size, device_) : torch::ones_like(image.narrow(1, 0, 1));
  const bool klein = checkpoint_.family == Family::klein, blends = masked && !habits_.takes_mask;

  if (job.from_source || blends || (edits && klein)) job.source = autoencoder_.encode(image);
  if (klein) job.conditions.hint = job.source;
  if (habits_.takes_mask) job.conditions.hint = inpainting_hint(autoencoder_, image, mask);
  if (blends)
    job.mask =
        klein ? torch::upsample_bilinear2d(mask, cells, false) : torch::upsample_nearest2d(mask, cells);
  if (guided()) {
    job.negative = prompts_.at(request.negative).to(device_);
    job.negative->hint = job.conditions.hint;
  }
  return job;
}

std::vector<Tensor> NativePainter::paint_batch(Batch batch, const std::function<void(double)>& stepped) {
  const torch::NoGradGuard no_grad;
  if (!denoiser_) load_image_networks();
  std::vector<nn::Sampling> jobs;
  for (const PaintRequest* request : batch) jobs.push_back(prepare(*request));
  const PaintRequest& first = *batch.front();
  const std::vector<nn::Step> steps = schedule_.steps(
      steps_, strength_of(first), habits_.log_shift(habits_.working_size(first.size), steps_));
  double taken = 0;
  const Tensor latents =
      nn::sample(denoiser_, schedule_, steps, joined(jobs), [&] { stepped(++taken / steps.size()); });

  // One at a time: the decoder's maps are the largest of all, and one image keeps a GPU busy.
  std::vector<Tensor> images;
  for (const Tensor& one : latents.split(1)) {
    if (!images.emplace_back(autoencoder_.decode(one).cpu()).isfinite().all().item<bool>())
      throw Error("{} gave numbers that are not finite; its weights or an adapter's may be damaged", name_);
  }
  return images;
}

}  // namespace blindspot
