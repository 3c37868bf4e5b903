#include "metrics/scores.h"

#include "metrics/precision.h"
#include "testing/support.h"

namespace blindspot {
namespace {

const std::vector<std::string> kClasses{"car", "bus"};
constexpr Box kLeft{0, 0, 20, 20};
constexpr Box kRight{100, 0, 20, 20};

Sample with_cars(std::initializer_list<Box> boxes) {
  Sample sample{.name = "a.jpg"};
  for (const Box& box : boxes) sample.objects.push_back({.box = box});
  return sample;
}

TEST(Scores, AFalseAlarmBetweenTwoHitsLowersTheSecondHalfOfTheCurve) {
  const std::vector samples{with_cars({kLeft, kRight})};
  const Scores scores = score(samples, {{{0, kLeft, 0.9}, {0, kLeft, 0.8}, {0, kRight, 0.7}}}, kClasses);
  EXPECT_DOUBLE_EQ(scores.ap, (51 + 50 * 2.0 / 3) / 101);
  EXPECT_EQ(scores.recall_at[0], 0.5);
  EXPECT_EQ(scores.sizes[0].ap, scores.ap);
  EXPECT_EQ(scores.sizes[2].ap, kUndefined);
  EXPECT_EQ(scores.classes[1].ap, kUndefined);
  EXPECT_EQ(scores.best.threshold, 0.7);
  EXPECT_DOUBLE_EQ(scores.best.f1, 0.8);
}

TEST(Scores, DetectionsInsideAnIgnoreRegionCostNothing) {
  std::vector samples{with_cars({kLeft, {90, 0, 200, 200}})};
  samples[0].objects[1].ignore = true;
  EXPECT_EQ(average_precision(samples, {{{0, kRight, 0.9}, {0, kRight, 0.8}, {0, kLeft, 0.1}}}, 1), 1);
}

TEST(Scores, EqualScoresRankByImageId) {
  std::vector samples{with_cars({kLeft}), with_cars({})};
  const Predictions predictions{{{0, kLeft, 0.5}}, {{0, kLeft, 0.5}}};
  EXPECT_EQ(average_precision(samples, predictions, 1), 1);
  samples[0].id = 2;
  samples[1].id = 1;
  EXPECT_EQ(average_precision(samples, predictions, 1), 0.5);
}

TEST(Scores, EachTagValueIsScoredOnItsOwnImages) {
  std::vector samples{with_cars({kLeft}), with_cars({kLeft})};
  samples[0].tags["light"] = "day";
  samples[1].tags["light"] = "night";
  const Json json = score(samples, {{{0, kLeft, 0.5}}, {{0, kRight, 0.9}}}, kClasses);
  EXPECT_EQ(json["tags"]["light"]["day"]["AP"], 1);
  EXPECT_EQ(json["tags"]["light"]["night"]["AP"], 0);
}

TEST(Scores, AClassOutOfRangeIsNamed) {
  const std::vector samples{with_cars({kLeft})};
  EXPECT_THAT([&] { score(samples, {{{2, kLeft, 0.5}}}, kClasses); },
              FailsNaming("a.jpg has a box of class 2"));
}

}  // namespace
}  // namespace blindspot
