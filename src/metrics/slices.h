#pragma once

#include "metrics/weaknesses.h"

namespace blindspot {

// The slices that a diagnosis tries, and their names.

struct ImageSlice {
  Trait trait;
  std::vector<std::size_t> images;  ///< In order.
};

/// By tag, by look and by crowding.
std::vector<ImageSlice> slice_images(std::span<const Sample> samples, const Looks& looks);

struct BoxSlice {
  Trait trait;
  Scope scope;  ///< Refers to the samples.
};

/// By size, by place in the frame and by overlap.
std::vector<BoxSlice> slice_boxes(std::span<const Sample> samples);

/// What a slice with all of these traits is called: "dark images tagged night".
std::string in_words(std::span<const Trait> traits);

}  // namespace blindspot
