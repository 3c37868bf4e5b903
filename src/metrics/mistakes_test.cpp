#include "metrics/mistakes.h"

#include "metrics/fates.h"
#include "testing/support.h"

namespace blindspot {
namespace {

TEST(Mistakes, TheConfusionMatrixCountsEachDetectionAndObjectOnce) {
  const auto at = [](double x) { return Box{x, 0, 20, 20}; };
  const std::vector<Sample> samples{{.objects = {{.box = at(0)},
                                                 {.box = at(100)},
                                                 {.label = 1, .box = at(200)},
                                                 {.label = 1, .box = at(300), .ignore = true}}}};
  const Predictions predictions{
      {{0, at(0), 0.9}, {0, at(1), 0.8}, {1, at(100), 0.7}, {1, at(200), 0.2}, {1, at(300), 0.9}}};
  const std::map<std::pair<int, int>, std::size_t> expected{
      {{0, 0}, 1}, {{0, kBackground}, 1}, {{1, 0}, 1}, {{kBackground, 1}, 1}};
  EXPECT_EQ(find_mistakes(samples, predictions).confusion, expected);
}

TEST(Mistakes, AreResolvedEmergentOrPersistent) {
  const auto at = [](double x) { return Box{x, 0, 20, 20}; };
  const Sample three{.objects = {{.box = at(0)}, {.box = at(100)}, {.box = at(200)}}};
  const std::vector<Sample> samples{three, {}};
  const Predictions before{{{0, at(0), 0.9}, {0, at(300), 0.9}}, {{0, at(0), 0.9}}};
  const Predictions after{{{1, at(0), 0.9}, {0, at(100), 0.9}, {0, at(302), 0.9}}, {}};
  const Fates fates = follow_mistakes(samples, before, after);
  using Counts = std::array<std::size_t, 3>;
  EXPECT_THAT(fates.boxes, testing::ElementsAre(Counts{1, 0, 1}, Counts{1, 0, 1}, Counts{0, 1, 0}));
  EXPECT_THAT(fates.images, testing::ElementsAre(Counts{0, 0, 1}, Counts{1, 0, 1}, Counts{0, 1, 0}));
  EXPECT_EQ(fates.slips.size(), 5);
}

}  // namespace
}  // namespace blindspot
