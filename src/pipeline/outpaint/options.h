#pragma once

#include "pipeline/gates/options.h"
#include "pipeline/painting_options.h"
#include "render/renderer.h"
#include "roles/painter.h"

namespace blindspot {

inline constexpr const char* kCopyPaste = "copy-paste";

/// The most in an image, where no labelled scenes show how many are usual.
inline constexpr int kUsualObjects = 3;

/// How images are outpainted and checked.
struct StudioOptions {
  PainterOptions painter{.model = std::string(kRenderName)};
  std::optional<int> side;      ///< 512 pixels, or more where `render` would lose small objects at that.
  std::optional<int> objects;   ///< The most in one image. Unless set, `render` has as many as real ones.
  std::optional<int> min_size;  ///< Of a seed's shorter side: 32 pixels for a painter, and otherwise 12.
  bool mirror = true;
  bool recolour = false;
  std::optional<fs::path> prompts;
  std::optional<fs::path> backgrounds;
  std::optional<fs::path> segmenter;
  RenderOptions conditions;  ///< For light and weather.
  GateOptions gates;

  bool paints() const { return painter.model != kRenderName && painter.model != kCopyPaste; }
};

/// How folders of photos become a labelled dataset.
struct PhotoOptions {
  std::vector<std::string> detectors;  ///< If empty, the gates' one.
  double val = 0.15;                   ///< Shares of each class.
  double test = 0.15;
};

/// When a seed has had enough attempts.
enum class Keep {
  first,  ///< At the first image that passes.
  best,   ///< By AIDOVECL's rule, and the one with the best QualiCLIP score is kept.
};

struct OutpaintOptions {
  fs::path out;
  std::uint64_t seed = 0;
  std::optional<int> count;  ///< One for each seed, unless set.
  double empty_share = 0.1;  ///< Of that many more, with no object.
  /// Whose objects are outpainted. If empty: train for a labelled dataset, and all for folders of photos.
  std::vector<std::string> splits;
  bool with_real = false;  ///< Whether the dataset that is written holds the real images too.
  Keep keep = Keep::first;
  std::optional<int> attempts;  ///< The most for one image: 10, or 100 to keep the best.
  StudioOptions studio;
  PhotoOptions photos;
  std::vector<std::string> captioners;
  std::string text_embedder = "sentence-transformers/all-MiniLM-L6-v2";
};

}  // namespace blindspot
