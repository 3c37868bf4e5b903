#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"

namespace blindspot {

/// In place of a model's name: a small new one that works on pixels, and has all its weights trained.
inline constexpr std::string_view kFromScratch = "scratch";

/// In the folder of a tuned model. Its "losses", one for each step, appear once the tuning has finished.
inline constexpr std::string_view kTuningRecord = "tuning.json";

struct CaptionedImage {
  fs::path image;
  std::string digest;  ///< Of the file's bytes.
  std::string caption;
};

/// Teaches a diffusion model to paint images like the user's. The same job goes on where it stopped.
struct PainterTuning {
  enum class Method { lora, lokr, all };
  enum class Optimiser { adamw, prodigy };

  std::string model;  ///< As `PainterOptions` names one, or `kFromScratch`.
  std::vector<CaptionedImage> images;
  fs::path out;  ///< A new folder, which then names the tuned model.

  Method method = Method::lora;
  int rank = 16;    ///< LoRA's.
  int factor = 16;  ///< LoKr's.
  Optimiser optimiser = Optimiser::adamw;
  std::optional<double> learning_rate;  ///< Unless set, one that suits the method and the optimiser.
  int steps = 1000;
  int batch = 4;  ///< Images in a step, however few of them fit in memory at once.
  /// Images keep their shape, and get the area of a square with this side: unless set, the model's own.
  std::optional<int> side;
  double caption_dropout = 0.1;  ///< The share of images that go without, so that guidance works.
  std::uint64_t seed = 0;
};

}  // namespace blindspot
