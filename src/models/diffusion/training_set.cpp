#include "models/diffusion/training_set.h"

#include <torch/utils.h>

#include <set>

#include "core/random.h"
#include "core/team.h"
#include "dataset/image.h"
#include "models/diffusion/pacing.h"
#include "models/diffusion/pixels.h"

namespace blindspot {
namespace {

/// A rectangle to paint, or to paint around.
cv::Mat random_mask(cv::Size size, Random random) {
  const cv::Size inner(size.width * random.uniform(0.2, 0.8), size.height * random.uniform(0.2, 0.8));
  const cv::Point corner(random.uniform(0, size.width - inner.width),
                         random.uniform(0, size.height - inner.height));
  const bool around = random.chance(0.5);
  cv::Mat mask(size, CV_8UC1, around ? 255 : 0);
  mask(cv::Rect(corner, inner)) = around ? 0 : 255;
  return mask;
}

}  // namespace

TrainingSet::TrainingSet(const PainterTuning& job, const DiffusionCheckpoint& checkpoint, fs::path cache,
                         torch::Device device, Progress& progress)
    : job_(job), cache_(std::move(cache)) {
  images_.reserve(job.images.size());
  for (const CaptionedImage& image : job.images) images_.push_back(&image);
  Random(derive_seed(job.seed, "images")).shuffle(images_);
  images_.resize(std::min(images_.size(), static_cast<std::size_t>(job.steps) * job.batch));

  const torch::NoGradGuard no_grad;
  int one = 1;
  team().alone([&] {
    within_memory(one, progress, [&] {
      encode_captions(checkpoint, device, progress);
      encode_images(checkpoint, device, progress);
    });
  });
}

TrainingSet::Item TrainingSet::draw(std::size_t place) {
  if (const std::size_t epoch = place / images_.size(); epoch_ != epoch) {
    epoch_ = epoch;
    order_ = images_;
    Random(derive_seed(job_.seed, "epoch", epoch)).shuffle(order_);
  }
  const CaptionedImage& image = *order_[place % images_.size()];
  const bool dropped = Random(derive_seed(job_.seed, "dropout", place)).chance(job_.caption_dropout);
  nn::Weights maps = nn::read_weights(image_file(image));
  nn::Weights words = nn::read_weights(caption_file(dropped ? "" : image.caption));
  return {maps.at("latents"), {words.at("text"), words.tensors["pooled"], maps.tensors["hint"]}};
}

fs::path TrainingSet::caption_file(const std::string& caption) const {
  return cache_ / "captions" / digest(caption);
}

fs::path TrainingSet::image_file(const CaptionedImage& image) const {
  return cache_ / "images" / image.digest;
}

void TrainingSet::encode_captions(const DiffusionCheckpoint& checkpoint, torch::Device device,
                                  Progress& progress) const {
  std::set<std::string> missing = {""};
  for (const CaptionedImage* image : images_) missing.insert(image->caption);
  std::erase_if(missing, [&](const std::string& caption) { return fs::exists(caption_file(caption)); });
  if (missing.empty()) return;

  const TextEncoder encode = load_text_encoder(checkpoint, Habits(checkpoint, device), device);
  Forecast forecast("Encoding captions", missing.size(), progress);
  for (std::size_t done = 0; const std::string& caption : missing) {
    const nn::Conditions conditions = encode(caption);
    nn::Weights file = {{{"text", conditions.text}}};
    if (conditions.pooled.defined()) file.tensors["pooled"] = conditions.pooled;
    nn::write_weights(caption_file(caption), file);
    forecast.advance(++done);
  }
}

void TrainingSet::encode_images(const DiffusionCheckpoint& checkpoint, torch::Device device,
                                Progress& progress) const {
  std::vector<const CaptionedImage*> missing = images_;
  std::erase_if(missing, [&](const CaptionedImage* image) { return fs::exists(image_file(*image)); });
  if (missing.empty()) return;

  const Habits habits(checkpoint, device);
  const nn::Autoencoder autoencoder = load_autoencoder(checkpoint, habits, device);
  Forecast forecast("Encoding images", missing.size(), progress);
  for (std::size_t done = 0; const CaptionedImage* image : missing) {
    const cv::Mat pixels = read_image(image->image);
    const cv::Size size = habits.with_area(pixels.size(), job_.side.value_or(habits.side));
    const nn::Tensor tensor = image_tensor(pixels, size, device);
    nn::Weights file = {{{"latents", autoencoder.encode(tensor).to(torch::kFloat16)}}};
    if (habits.takes_mask) {
      const cv::Mat mask = random_mask(size, Random(derive_seed(job_.seed, image->digest)));
      file.tensors["hint"] =
          inpainting_hint(autoencoder, tensor, mask_tensor(mask, size, device)).to(torch::kFloat16);
    }
    nn::write_weights(image_file(*image), file);
    forecast.advance(++done);
  }
}

}  // namespace blindspot
