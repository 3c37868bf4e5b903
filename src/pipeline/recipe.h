#pragma once

#include <optional>

#include "roles/models.h"

namespace blindspot {

/// What the user asked of training. What they left open is fitted to the data.
struct RecipeOptions {
  Recipe recipe;
  std::optional<int> size;
  std::optional<int> window;  ///< Without it, a given size up to a tile trains on whole images.
  std::optional<fs::path> weights;
};

/// The size is the smallest at which small objects can still be seen. Where objects are much smaller than
/// their images, training looks at windows of them, which costs less and shows more objects a pixel.
Recipe fit_recipe(const RecipeOptions& options, std::span<const Sample> train, Models& models);

/// The long side to which an image may shrink before another is made from it, and still show small objects.
int working_size(const RecipeOptions& options, std::span<const Sample> train);

}  // namespace blindspot
