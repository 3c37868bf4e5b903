#include "metrics/look.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "dataset/io.h"
#include "testing/support.h"

namespace blindspot {
namespace {

cv::Mat scene(int seed) {
  cv::RNG random(seed);
  cv::Mat pixels(240, 320, CV_8UC3, cv::Scalar::all(120));
  for (int i = 0; i < 150; ++i) {
    cv::circle(pixels, {random.uniform(0, 320), random.uniform(0, 240)}, random.uniform(5, 25),
               cv::Scalar::all(random.uniform(20, 220)), cv::FILLED);
  }
  return pixels;
}

/// The names of the groups that the first five of twenty scenes form, once `spoil` has changed them.
std::set<std::string> groups_after(const std::function<void(cv::Mat&)>& spoil) {
  std::vector<Look> looks;
  for (int i = 0; i < 20; ++i) {
    cv::Mat pixels = scene(i + 1);
    if (i < 5) spoil(pixels);
    looks.push_back(measure_look(pixels));
  }
  std::set<std::string> values;
  for (const LookGroup& group : group_by_look(looks, {})) {
    EXPECT_THAT(group.images, testing::ElementsAre(0, 1, 2, 3, 4)) << group.value;
    values.insert(group.value);
  }
  return values;
}

TEST(Look, EachFaultGetsItsOwnName) {
  using testing::ElementsAre;
  EXPECT_THAT(groups_after([](cv::Mat&) {}), testing::IsEmpty());
  EXPECT_THAT(groups_after([](cv::Mat& p) { p *= 0.3; }), ElementsAre("dark"));
  EXPECT_THAT(groups_after([](cv::Mat& p) { p.convertTo(p, -1, 0.4, 120); }), ElementsAre("hazy"));
  EXPECT_THAT(groups_after([](cv::Mat& p) { cv::GaussianBlur(p, p, {}, 1.5); }), ElementsAre("blurred"));
  EXPECT_THAT(groups_after([](cv::Mat& p) { cv::circle(p, {99, 99}, 40, cv::Scalar::all(255), cv::FILLED); }),
              ElementsAre("glaring"));
  EXPECT_THAT(groups_after([](cv::Mat& p) {
                cv::Mat grain(p.size(), CV_16SC3);
                cv::RNG(1).fill(grain, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(12));
                cv::add(p, grain, p, cv::noArray(), CV_8U);
              }),
              ElementsAre("noisy"));
}

TEST(Look, ABlankPixelHasFiguresAboveZero) {
  const Look look = measure_look(cv::Mat::zeros(1, 1, CV_8UC3));
  EXPECT_THAT((std::array{look.brightness, look.contrast, look.sharpness, look.noise, look.highlights}),
              testing::Each(testing::Gt(0)));
}

TEST(Look, TheHighwaysNightFramesAreItsDarkGroup) {
  REQUIRE_SHARED("data/highway");
  Progress silent;
  const Dataset highway = read_dataset(shared("data/highway/daylight.yaml"), silent);
  const std::vector<Look> looks = measure_looks(highway.val, silent);
  int dark_groups = 0;
  for (const LookGroup& group : group_by_look(looks, measure_looks(highway.train, silent))) {
    const auto nights = std::ranges::count_if(
        group.images, [&](std::size_t i) { return highway.val[i].tags.at("condition") == "night"; });
    if (group.value != "dark") continue;
    ++dark_groups;
    EXPECT_GE(nights, 0.9 * group.images.size());
  }
  EXPECT_GT(dark_groups, 0);
}

}  // namespace
}  // namespace blindspot
