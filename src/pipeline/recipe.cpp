#include "pipeline/recipe.h"

#include <cmath>

#include "roles/sizes.h"

namespace blindspot {
namespace {

constexpr int kMinSize = 256;
/// The side, in pixels, that three quarters of the objects should reach.
constexpr double kSmallObjectSide = 18;
constexpr int kMinWindow = 256;
/// The longest object that a ResNet's third stage sees whole and in context: half its receptive field.
constexpr double kShallowReach = 105;

int round_up(double pixels) {
  return std::max(64, static_cast<int>(std::ceil(pixels / 32)) * 32);
}

double quantile(std::vector<double> values, double share) {
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

/// But for `long_sides`, which are in pixels, all are shares of their image's long side.
struct Extents {
  std::vector<double> long_sides, widths, heights, object_sides, object_lengths;
};

Extents measure(std::span<const Sample> samples) {
  Extents extents;
  for (const Sample& sample : samples) {
    const double long_side = std::max(sample.width, sample.height);
    extents.long_sides.push_back(long_side);
    extents.widths.push_back(sample.width / long_side);
    extents.heights.push_back(sample.height / long_side);
    for (const Object& object : sample.objects) {
      if (object.ignore) continue;
      extents.object_sides.push_back(std::sqrt(object.box.area()) / long_side);
      extents.object_lengths.push_back(std::max(object.box.width, object.box.height) / long_side);
    }
  }
  return extents;
}

int fit_size(const Extents& extents) {
  // Beyond one tile, only for as long as large objects fill no more than half of one.
  const double most = std::clamp<double>(kTileSide / 2.0 / quantile(extents.object_lengths, 0.9), kTileSide,
                                         kMaxDetectorSize);
  const double wanted =
      std::clamp<double>(kSmallObjectSide / quantile(extents.object_sides, 0.25), kMinSize, most);
  return round_up(std::min(wanted, quantile(extents.long_sides, 0.5)));
}

}  // namespace

int working_size(const RecipeOptions& options, std::span<const Sample> train) {
  const Extents extents = measure(train);
  return std::max(kTileSide, options.size.value_or(extents.object_sides.empty() ? 0 : fit_size(extents)));
}

Recipe fit_recipe(const RecipeOptions& options, std::span<const Sample> train, Models& models) {
  const Extents extents = measure(train);
  Recipe recipe = options.recipe;
  if (options.size) {
    recipe.size = *options.size;
  } else {
    recipe.size = options.weights ? models.detector(*options.weights)->input_size() : fit_size(extents);
  }

  const double large_object = recipe.size * quantile(extents.object_lengths, 0.9);
  recipe.deep = large_object > kShallowReach;
  const double roomy = std::max<double>(kMinWindow, 2 * large_object);
  const bool whole_images = options.size && *options.size <= kTileSide;
  const double window = options.window.value_or(whole_images ? recipe.size : roomy);
  recipe.window_width = round_up(std::min(window, recipe.size * quantile(extents.widths, 0.75)));
  recipe.window_height = round_up(std::min(window, recipe.size * quantile(extents.heights, 0.75)));
  return recipe;
}

}  // namespace blindspot
