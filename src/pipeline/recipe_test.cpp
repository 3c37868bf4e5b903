#include "pipeline/recipe.h"

#include <gmock/gmock.h>

#include "roles/no_models_test.h"

namespace blindspot {
namespace {

/// For a picture of 4,000 x 3,000 with square objects of these sides.
Recipe recipe_for(const std::vector<double>& sides, const RecipeOptions& options = {}) {
  Sample sample{.width = 4000, .height = 3000};
  for (const double side : sides) sample.objects.push_back({.box = {0, 0, side, side}});
  NoModels models;
  return fit_recipe(options, {&sample, 1}, models);
}

TEST(LargePictures, KeepAsManyPixelsAsTheirObjectsNeed) {
  EXPECT_EQ(recipe_for({15}).size, 4000);
  EXPECT_EQ(recipe_for({15}).window_width, 256);
  EXPECT_EQ(recipe_for({200}).size, 384);
  EXPECT_EQ(recipe_for({15, 15, 1000, 1000}).size, 2560);
  EXPECT_EQ(recipe_for({15, 15, 1000, 1000}).window_width, 1280);
}

TEST(LargePictures, AreNeverTrainedOnWhole) {
  EXPECT_EQ(recipe_for({15}, {.size = 1280}).window_width, 1280);
  EXPECT_EQ(recipe_for({15}, {.size = 4000}).window_width, 256);
}

}  // namespace
}  // namespace blindspot
