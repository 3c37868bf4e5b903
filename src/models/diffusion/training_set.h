#pragma once

#include "models/diffusion/networks.h"
#include "roles/painter_tuning.h"

namespace blindspot {

/// The images and captions of a tuning, encoded once and kept in files. So neither encoder is in memory
/// beside the denoiser, and memory does not grow with the dataset.
class TrainingSet {
 public:
  /// On the CPU.
  struct Item {
    nn::Tensor latents;
    nn::Conditions conditions;
  };

  /// Encodes what the job will draw and `cache` does not hold yet. Keeps `job`.
  TrainingSet(const PainterTuning& job, const DiffusionCheckpoint& checkpoint, fs::path cache,
              torch::Device device, Progress& progress);

  /// The item at a place in an endless row of shuffled epochs, at times without its caption.
  Item draw(std::size_t place);

 private:
  fs::path caption_file(const std::string& caption) const;
  fs::path image_file(const CaptionedImage& image) const;
  void encode_captions(const DiffusionCheckpoint& checkpoint, torch::Device device, Progress& progress) const;
  void encode_images(const DiffusionCheckpoint& checkpoint, torch::Device device, Progress& progress) const;

  const PainterTuning& job_;
  fs::path cache_;
  std::vector<const CaptionedImage*> images_;
  std::optional<std::size_t> epoch_;
  std::vector<const CaptionedImage*> order_;  ///< Of that epoch.
};

}  // namespace blindspot
