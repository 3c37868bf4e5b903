#pragma once

#include "pipeline/outpaint/options.h"
#include "render/renderer.h"
#include "render/scenery.h"
#include "render/staging.h"

namespace blindspot {

inline constexpr const char* kNoSeeds =
    "no object can be a seed: each is cut off by its image's edge, overlaps another or is under --min-size";

/// All that one split gives to outpainting, so that no image mixes two splits.
struct Stock {
  /// `real` and `backgrounds` must outlive it. Scenes come from `backgrounds`, if there are any.
  Stock(std::span<const Sample> real, const std::vector<std::string>& classes, const StudioOptions& options,
        int side, std::span<const Sample> backgrounds, Segmenter* segmenter);

  std::size_t seed_count() const;
  /// Each seed once, with the classes taking turns.
  std::vector<const Sample*> seeds(std::uint64_t seed) const;
  /// Fills the wishes up to a number that is drawn, with seeds of any class.
  void add_company(std::vector<Wish>& wishes, Random& random) const;

  std::string fingerprint;
  int most_objects;
  Domain domain;
  Layout layout;
  Donors donors;
  Scenery scenery;
  Compositor compositor;
  Renderer renderer;  ///< For light and weather.
};

/// The longer side of the images that are made from a dataset.
int side_for(std::span<const Sample> real, const StudioOptions& options);

}  // namespace blindspot
