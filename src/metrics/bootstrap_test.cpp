#include "metrics/bootstrap.h"

#include "metrics/fabricated_test.h"
#include "testing/support.h"

namespace blindspot {
namespace {

TEST(Bootstrap, StudentQuantilesAreThoseOfTheTables) {
  EXPECT_NEAR(student_quantile(0.025, 1), 12.706, 1e-3);
  EXPECT_NEAR(student_quantile(0.025, 4), 2.776, 1e-3);
  EXPECT_NEAR(student_quantile(0.001, 15), 3.733, 1e-3);
  EXPECT_NEAR(student_tail(2.776, 4), 0.025, 1e-4);
}

TEST(Bootstrap, ClearEffectsRaiseTheBarForTheOthers) {
  EXPECT_LT(discovery_bar({0.012, 0.3}, 10, 0.05), 0);
  EXPECT_DOUBLE_EQ(discovery_bar({0.012, 0.3, 0.0001, 0.011}, 10, 0.05), 0.015);
}

TEST(Bootstrap, AWeightCountsAsThatManyCopiesOfTheImage) {
  Random random(1);
  const std::vector<Sample> samples = fabricate_samples(30, random);
  const Predictions predictions = fabricate_predictions(samples, random, 0.7);
  std::vector<std::uint32_t> weights;
  std::vector<Sample> copies;
  Predictions copied;
  for (std::size_t image = 0; image < samples.size(); ++image) {
    weights.push_back(random.index(4));
    copies.insert(copies.end(), weights.back(), samples[image]);
    copied.insert(copied.end(), weights.back(), predictions[image]);
  }
  EXPECT_DOUBLE_EQ(average_precision(match(samples, predictions, 3), weights),
                   average_precision(copies, copied, 3));
}

TEST(Bootstrap, EqualDetectorsAreRarelyToldApartThoughFramesAreAlike) {
  int told_apart = 0;
  int told_apart_without_blocks = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const std::vector<Sample> samples = fabricate_samples(80, random);
    const auto moody_detector = [&] {
      std::array<double, 8> recalls{};
      for (double& recall : recalls) recall = random.uniform(0.2, 1);
      return fabricate_predictions(samples, random, [&](std::size_t i, auto&) { return recalls[i / 10]; });
    };
    const std::array detectors{moody_detector(), moody_detector()};
    const auto differ = [&](std::size_t length) {
      const Interval gain =
          measure_gain(samples, detectors[0], detectors[1], 3, blocks_of(length, 80), seed).overall;
      return gain.low > 0 || gain.high < 0;
    };
    told_apart += differ(10);
    told_apart_without_blocks += differ(1);
  }
  EXPECT_LE(told_apart, 3);
  EXPECT_GT(told_apart_without_blocks, told_apart);
}

TEST(Bootstrap, AGainShowsOnTheTagWhereItWasMade) {
  Random random(2);
  std::vector<Sample> samples = fabricate_samples(100, random);
  const Predictions before = fabricate_predictions(samples, random, 0.4);
  Predictions after = fabricate_predictions(samples, random, 0.9);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i].tags["light"] = i < 50 ? "night" : i < 95 ? "day" : "dusk";
    if (i >= 50) after[i] = before[i];
  }
  const Gain gain = measure_gain(samples, before, after, 3, blocks_of(5, 100), 0);
  EXPECT_DOUBLE_EQ(gain.overall.value,
                   average_precision(samples, after, 3) - average_precision(samples, before, 3));
  EXPECT_GT(gain.tags.at("light").at("night").low, 0.1);
  EXPECT_EQ(gain.tags.at("light").at("day").high, 0);
  EXPECT_FALSE(gain.tags.at("light").at("dusk").bounded());
  EXPECT_EQ(Json(gain), Json(measure_gain(samples, before, after, 3, blocks_of(5, 100), 0)));
}

}  // namespace
}  // namespace blindspot
