#pragma once

#include <cstdint>
#include <functional>
#include <opencv2/core.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/progress.h"

namespace blindspot {

struct PainterOptions {
  std::string model;  ///< A Hugging Face id, a diffusers folder or a server's URL.
  /// Unless set, the model's usual ones.
  std::optional<int> steps;
  std::optional<double> guidance;
  std::vector<fs::path> adapters;  ///< LoRA or LoKr files.
  int batch = 4;                   ///< Images in the making at once.
  std::string decoder;             ///< A tiny decoder's id or folder, to use in place of the model's own.
};

/// Text to image; with `image`, an edit of it; with `mask` too, inpainting.
struct PaintRequest {
  std::string prompt;
  std::string negative;
  cv::Size size;  ///< Of the result, and of `image` and `mask`. Any size will do.
  std::uint64_t seed = 0;
  cv::Mat image;          ///< 8-bit BGR.
  cv::Mat mask;           ///< 8-bit: 255 where to paint, 0 where to keep.
  double strength = 1.0;  ///< How much of `image` may go: 1 starts from noise.
};

/// Makes pixels from words, and knows nothing of labels: a diffusion model, or a server that runs one.
class Painter {
 public:
  /// Gets a request's index and its 8-bit BGR pixels as soon as they are made, from any thread.
  using Sink = std::function<void(std::size_t, const cv::Mat&)>;

  virtual ~Painter() = default;

  virtual std::string name() const = 0;
  /// Changes whenever the same request would give another picture. Stored work is keyed by it.
  virtual std::string fingerprint() const = 0;
  /// A picture depends on its own request alone, however requests are batched.
  virtual void paint(std::span<const PaintRequest> requests, const Sink& sink, Progress& progress) = 0;
};

}  // namespace blindspot
