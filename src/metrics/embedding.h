#pragma once

#include <vector>

namespace blindspot {

/// Where a network places an image: a vector of unit length, near those of images that look alike.
using Embedding = std::vector<float>;

}  // namespace blindspot
