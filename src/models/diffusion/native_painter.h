#pragma once

#include <map>

#include "models/diffusion/networks.h"
#include "nn/diffusion/sampling.h"
#include "roles/painter.h"

namespace blindspot {

/// Stable Diffusion 1.5, FLUX.1 or FLUX.2-klein on libtorch. It loads no weights until it paints.
class NativePainter : public Painter {
 public:
  /// Gets a request's index and its image as the decoder gave it, in `image_tensor`'s form.
  using TensorSink = std::function<void(std::size_t, const nn::Tensor&)>;

  NativePainter(const PainterOptions& options, torch::Device device, Progress& progress);

  std::string name() const override { return name_; }
  std::string fingerprint() const override { return fingerprint_; }
  void paint(std::span<const PaintRequest> requests, const Sink& sink, Progress& progress) override;

  /// All of `paint` but for the rounding, the resizing and the putting back of what a mask keeps.
  void paint_tensors(std::span<const PaintRequest> requests, const TensorSink& sink, Progress& progress);

 private:
  using Batch = std::span<const PaintRequest* const>;

  bool guided() const { return habits_.classifier_free && guidance_ > 1; }
  void encode_prompts(std::span<const PaintRequest> requests, Progress& progress);
  void load_image_networks();
  nn::Sampling prepare(const PaintRequest& request) const;
  /// For requests of one `kind_of`. Tells `stepped` the share of the steps that is done.
  std::vector<nn::Tensor> paint_batch(Batch batch, const std::function<void(double)>& stepped);

  std::string name_, fingerprint_;
  torch::Device device_;
  DiffusionCheckpoint checkpoint_;
  std::optional<Part> tiny_decoder_;
  Habits habits_;
  nn::Schedule schedule_;
  int steps_;
  double guidance_;
  int batch_;

  std::map<std::string, nn::Conditions> prompts_;
  TextEncoder text_encoder_;
  nn::Denoiser denoiser_;
  nn::Autoencoder autoencoder_;
};

}  // namespace blindspot
