#include "roles/mismatch.h"

#include "testing/support.h"

namespace blindspot {
namespace {

constexpr Box kLeft{0, 0, 10, 10}, kRight{50, 0, 10, 10};

double cost(const std::vector<Object>& objects, const std::vector<Detection>& detections) {
  return mismatch(objects, detections);
}

TEST(Mismatch, GoesFromNothingForPerfectBoxesToOneForNone) {
  const std::vector<Object> objects{{0, kLeft}, {1, kRight}};
  EXPECT_DOUBLE_EQ(cost(objects, {{0, kLeft, 1}, {1, kRight, 1}}), 0);
  EXPECT_DOUBLE_EQ(cost(objects, {{0, kLeft, 1}}), 0.5);
  EXPECT_DOUBLE_EQ(cost(objects, {}), 1);
  EXPECT_DOUBLE_EQ(cost({}, {}), 0);
}

TEST(Mismatch, ChargesForDoubtLoosenessWrongClassesAndDuplicates) {
  EXPECT_DOUBLE_EQ(cost({{0, kLeft}}, {{0, {0, 0, 10, 8}, 0.5}}), 0.6);
  EXPECT_DOUBLE_EQ(cost({{0, kLeft}}, {{1, kLeft, 0.5}}), 1.25);
  EXPECT_DOUBLE_EQ(cost({{0, kLeft}}, {{0, kLeft, 0.5}, {0, kLeft, 1}}), 0.25);
  EXPECT_DOUBLE_EQ(cost({}, {{0, kLeft, 0.5}}), 0.25);
}

TEST(Mismatch, IgnoreRegionsNeitherRewardNorPunish) {
  const std::vector<Object> objects{{0, kLeft}, {0, kRight, /*ignore=*/true}};
  EXPECT_DOUBLE_EQ(cost(objects, {{0, kLeft, 1}}), 0);
  EXPECT_DOUBLE_EQ(cost(objects, {{0, kLeft, 1}, {1, {52, 2, 4, 4}, 1}}), 0);
}

}  // namespace
}  // namespace blindspot
