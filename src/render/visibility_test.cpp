#include "render/visibility.h"

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

cv::Rect place(int i) {
  return {10 + 40 * i, 20, 24, 24};
}

/// Five bright squares on grey, as yet unchanged.
Generated squares() {
  Generated made{.plain = cv::Mat3b(64, 220, cv::Vec3b::all(100))};
  for (int i = 0; i < 5; ++i) {
    made.plain(place(i)) = cv::Scalar::all(200);
    made.picture.objects.push_back({.box = Box{0, 20, 24, 24}.moved(place(i).x, 0)});
  }
  made.picture.pixels = made.plain.clone();
  return made;
}

TEST(VisibilityGate, DarknessIsNoDefect) {
  Generated made = squares();
  made.picture.pixels *= 0.15;
  const Judgement judgement = VisibilityGate().judge(made);
  EXPECT_TRUE(judgement.accepted);
  EXPECT_EQ(judgement.scores.at("lost"), 0);
}

TEST(VisibilityGate, IgnoresOneLostObjectOfFive) {
  Generated made = squares();
  made.picture.pixels(place(3)) = cv::Scalar::all(100);
  EXPECT_TRUE(VisibilityGate().judge(made).accepted);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(made.picture.objects[i].ignore, i == 3);
}

TEST(VisibilityGate, RejectsWhatNoiseHasDrowned) {
  Generated made = squares();
  cv::Mat noise(made.plain.size(), CV_8UC3);
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(100), cv::Scalar::all(30));
  made.picture.pixels = made.plain * 0.03 + noise;
  const Judgement judgement = VisibilityGate().judge(made);
  EXPECT_FALSE(judgement.accepted);
  EXPECT_EQ(judgement.reason, "5 of its 5 objects can no longer be seen");
}

TEST(VisibilityGate, LampsAloneShowAnObject) {
  Generated made = squares();
  made.picture.pixels = cv::Scalar::all(10);
  EXPECT_FALSE(VisibilityGate().judge(made).accepted);
  for (int i = 0; i < 5; ++i) {
    for (const int x : {6, 18})
      cv::circle(made.picture.pixels, place(i).tl() + cv::Point(x, 17), 2, {40, 40, 255}, cv::FILLED);
  }
  EXPECT_EQ(VisibilityGate().judge(made).scores.at("lost"), 0);
}

}  // namespace
}  // namespace blindspot
