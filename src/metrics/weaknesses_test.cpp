#include "metrics/weaknesses.h"

#include "metrics/fabricated_test.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::size_t kImages = 160;
constexpr Look kDaylight{0.5, 0.7, 2, 0.03, 0.01};

class Diagnosis : public testing::Test {
 protected:
  /// The words of the significant findings.
  std::vector<std::string> diagnose(auto recall) {
    const Predictions predictions = fabricate_predictions(samples, random, recall);
    found = find_weaknesses(samples, predictions, kThreeClasses, {looks, {}, embeddings},
                            blocks_of(10, kImages), 0);
    std::vector<std::string> words;
    for (const Weakness& weakness : found) {
      if (weakness.significant) words.push_back(weakness.words);
    }
    return words;
  }

  /// Embeddings near one of four directions: `kind(image)`.
  void embed(auto kind) {
    embeddings.assign(kImages, Embedding(8));
    for (std::size_t i = 0; i < kImages; ++i) {
      for (float& value : embeddings[i]) value = random.normal(0, 0.1);
      embeddings[i][kind(i)] += 1;
    }
  }

  Random random{1};
  std::vector<Embedding> embeddings;
  std::vector<Sample> samples = fabricate_samples(kImages, random);
  std::vector<Look> looks = std::vector(kImages, kDaylight);
  std::vector<Weakness> found;
};

TEST_F(Diagnosis, SlicesOfTheSameImagesAreOneFinding) {
  for (std::size_t i = 0; i < kImages; ++i) {
    samples[i].tags = {{"light", i < 40 ? "night" : "day"}, {"clip", std::to_string(i / 40)}};
    if (i < 38) looks[i].brightness = 0.2;
  }
  EXPECT_THAT(diagnose([](std::size_t i, auto&) { return i < 40 ? 0.3 : 0.9; }),
              ElementsAre("dark images with light “night”, clip “0”"));
  EXPECT_EQ(found[0].value, "night");
  EXPECT_EQ(found[0].traits.back().value, "dark");
  EXPECT_EQ(found[0].images, all_indices(40));
  EXPECT_NEAR(found[0].at_stake.value, (found[0].ap_rest - found[0].ap_inside) / 4, 0.02);
}

TEST_F(Diagnosis, OneWeaknessDoesNotHideAMilderOne) {
  for (std::size_t i = 0; i < kImages; ++i)
    samples[i].tags["sky"] = i < 50 ? "night" : i < 90 ? "fog" : "sun";
  EXPECT_THAT(diagnose([](std::size_t i, auto&) { return i < 50   ? 0.1
                                                         : i < 90 ? 0.65
                                                                  : 0.95; }),
              ElementsAre("images with sky “night”", "images with sky “fog”"));
}

TEST_F(Diagnosis, NamesAClassASizeAndAPlace) {
  EXPECT_THAT(diagnose([](std::size_t, const Object& o) { return o.label == 2 ? 0.2 : 0.9; }),
              ElementsAre("objects of class “bus”"));
  for (const Weakness& weakness : found) EXPECT_LT(weakness.ap_inside, weakness.ap_rest) << weakness.words;
  EXPECT_THAT(diagnose([](std::size_t, const Object& o) { return o.box.width < 32 ? 0.4 : 0.9; }),
              testing::Contains("small objects"));
  EXPECT_THAT(diagnose([](std::size_t, const Object& o) { return o.box.centre_x() < 128 ? 0.2 : 0.9; }),
              ElementsAre("objects near the left edge"));
}

TEST_F(Diagnosis, AConditionComesBeforeASizeWithMoreAtStake) {
  for (std::size_t i = 0; i < 20; ++i) looks[i].brightness = 0.2;
  diagnose([](std::size_t i, const Object& o) { return i < 20 ? 0.1 : o.box.width < 32 ? 0.3 : 0.9; });
  EXPECT_EQ(found[0].value, "dark");
  EXPECT_EQ(found[1].value, "small");
  EXPECT_GT(found[1].at_stake.value, found[0].at_stake.value);
}

TEST_F(Diagnosis, AClusterThatNothingElseTellsApartIsNamedByAnImage) {
  embed([](std::size_t i) { return i % 4; });
  for (std::size_t i = 0; i < kImages; ++i) samples[i].name = fmt::format("kind{}.jpg", i % 4);
  embeddings[2].clear();
  EXPECT_THAT(diagnose([](std::size_t i, auto&) { return i % 4 == 2 ? 0.3 : 0.9; }),
              ElementsAre("a group of images like “kind2.jpg”"));
  EXPECT_THAT(found[0].images, testing::AllOf(testing::SizeIs(39), testing::Each(testing::Ge(6))));
}

TEST_F(Diagnosis, AClusterIsNamedByWhatItShows) {
  embed([](std::size_t i) { return i % 4; });
  for (std::size_t i = 0; i < kImages; i += 4) {
    for (Object& object : samples[i].objects) object = {1, {random.uniform(130, 480), 10, 20, 20}};
  }
  EXPECT_THAT(
      diagnose([](std::size_t i, auto&) { return i % 4 == 0 ? 0.3 : 0.9; }),
      testing::Contains(testing::AllOf(testing::StartsWith("a group of images that show small "),
                                       testing::EndsWith("objects of class “truck” near the top edge"))));
}

TEST_F(Diagnosis, AClusterThatALookExplainsIsNotToldAgain) {
  embed([](std::size_t i) { return i / 40; });
  for (std::size_t i = 0; i < 40; ++i) looks[i].brightness = 0.2;
  EXPECT_THAT(diagnose([](std::size_t i, auto&) { return i < 40 ? 0.3 : 0.9; }), ElementsAre("dark images"));
}

TEST_F(Diagnosis, OneBadBlockOfFramesIsNotSignificant) {
  for (std::size_t i = 0; i < 10; ++i) samples[i].tags["sky"] = "snow";
  EXPECT_THAT(diagnose([](std::size_t i, auto&) { return i < 10 ? 0.1 : 0.9; }), IsEmpty());
}

TEST_F(Diagnosis, ThreeImagesMakeNoFinding) {
  for (const std::size_t i : {0, 50, 100}) samples[i].tags["sky"] = "snow";
  EXPECT_THAT(diagnose([&](std::size_t i, auto&) { return samples[i].tags.empty() ? 0.9 : 0; }), IsEmpty());
  for (const Weakness& weakness : found) EXPECT_NE(weakness.value, "snow");
}

TEST_F(Diagnosis, RandomErrorsMakeNoFindingInNineteenSeedsOfTwenty) {
  int claims = 0;
  for (int seed = 0; seed < 20; ++seed) {
    random = Random(seed);
    samples = fabricate_samples(kImages, random);
    for (std::size_t i = 0; i < kImages; ++i) {
      samples[i].tags = {{"clip", std::to_string(i / 20)}, {"camera", std::to_string(random.index(3))}};
      looks[i].brightness = random.uniform(0.1, 0.7);
      looks[i].contrast = random.uniform(0.2, 0.9);
    }
    embed([](std::size_t i) { return i / 40; });
    claims += !diagnose(0.7).empty();
  }
  EXPECT_LE(claims, 1);
}

TEST_F(Diagnosis, NothingDetectedIsNoWeaknessOfAnyOneSlice) {
  EXPECT_THAT(find_weaknesses(samples, Predictions(kImages), kThreeClasses, {}, blocks_of(1, kImages), 0),
              IsEmpty());
  EXPECT_THAT(find_weaknesses({}, {}, kThreeClasses, {}, {}, 0), IsEmpty());
}

}  // namespace
}  // namespace blindspot
