#pragma once

#include <vector>

namespace blindspot {

/// Where a network places an image: a vector of unit length, near those of images that look alike.
using Embedding = std::vector<float>;

/// That size is enough to tell scenes apart, at a fifth of the cost of the model's own 224 pixels.
inline constexpr const char* kDefaultEmbedder = "facebook/dinov2-small@98px";

}  // namespace blindspot
