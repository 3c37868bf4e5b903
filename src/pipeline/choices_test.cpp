#include <gmock/gmock.h>

#include "pipeline/arms.h"
#include "pipeline/budget.h"
#include "pipeline/plan.h"
#include "pipeline/reward.h"
#include "pipeline/select.h"
#include "pipeline/teach.h"

namespace blindspot {
namespace {

/// A slice of 50 images, where the rest has an AP of 0.5.
Weakness weakness(WeaknessKind kind, const std::string& value, double ap) {
  return {.kind = kind,
          .value = value,
          .traits = {{kind, value}},
          .words = value,
          .images = all_indices(50),
          .ap_inside = ap,
          .ap_rest = 0.5,
          .significant = true};
}

TEST(Budget, FollowsWhatCanBeWonOnEachSide) {
  using enum WeaknessKind;
  const std::vector weaknesses{weakness(tag, "night", 0.1), weakness(tag, "rain", 0.3),
                               weakness(category, "bus", 0.2), weakness(tag, "camera 7", 0.1),
                               weakness(tag, "fog", 0.1)};
  const Budget budget = share_budget(weaknesses, 100, {"car", "bus"}, {.forbidden = {Condition::fog}});
  std::vector<double> shares;
  std::ranges::transform(budget.targets, std::back_inserter(shares), &Target::share);
  EXPECT_THAT(shares, testing::Pointwise(testing::DoubleNear(1e-12), {0.48, 0.12, 0.5, 0.0, 0.0}));
  EXPECT_EQ(budget.layout.front().scene.additions.at(0).label, 1);
}

TEST(Budget, PastesForAnUnprovenClassOnlyWhereCrowdsSuit) {
  std::vector weaknesses{weakness(WeaknessKind::category, "bus", 0.2)};
  weaknesses[0].significant = false;
  EXPECT_EQ(share_budget(weaknesses, 100, {"car", "bus"}, {}).targets[0].share, 0);
  EXPECT_GT(
      share_budget(weaknesses, 100, {"car", "bus"}, {.suitable = {Condition::crowded}}).targets[0].share, 0);
}

TEST(Plan, OpensAsTheFirstReleaseStoredIt) {
  const Plan plan = Json::parse(R"({"kept": 96, "made": 125, "seconds_per_step": 0.4, "steps": 40, "recipe": {
      "batch": 8, "deep": false, "heavy_jitter": 0, "learning_rate": 0.0025, "mirror": true, "mixup": 0,
      "model": "resnet18", "mosaic": 0.5, "recolour": true, "size": 128, "window_height": 96,
      "window_width": 128}})");
  EXPECT_EQ(plan.steps, 40);
  EXPECT_EQ(plan.recipe.window_height, 96);
  EXPECT_EQ(plan.seconds_per_painting, 0);
}

/// Twenty hard night images and ten easy rain images, each with its number as its edge-ness.
std::vector<double> kept_by(Selection selection) {
  std::vector<Candidate> candidates;
  candidates.reserve(31);
  for (int i = 0; i < 30; ++i)
    candidates.push_back({.id = std::to_string(i), .weakness = i < 10 ? "rain" : "night", .edgeness = i});
  candidates.push_back({.weakness = "night", .verdict = Verdict::rejected});
  select(candidates, 6, selection);
  std::vector<double> kept;
  for (const Candidate& candidate : candidates) {
    if (candidate.verdict == Verdict::kept) kept.push_back(candidate.edgeness.value());
  }
  return kept;
}

TEST(Selection, RanksWithinEachWeakness) {
  EXPECT_THAT(kept_by(Selection::loss), testing::ElementsAre(8, 9, 26, 27, 28, 29));
  EXPECT_THAT(kept_by(Selection::band), testing::ElementsAre(4, 5, 18, 19, 20, 21));
}

TEST(Pairs, NeedAMarginAndOtherWordsAndPassOverRejectedImages) {
  const auto pair_of = [](const std::vector<Attempt>& attempts) {
    return pair_from({.caption = "2 cars."}, attempts);
  };
  EXPECT_EQ(pair_of({{"easy", 1}, {"rejected"}, {"hard", 2}}),
            (PreferencePair{"", "2 cars.", "", "hard", "easy"}));
  EXPECT_EQ(pair_of({{"a", 1}, {"b", 1.01}, {"c", 1}}), std::nullopt);
  EXPECT_EQ(pair_of({{"same", 1}, {"same", 3}, {"rejected"}}), std::nullopt);
}

TEST(Reward, PrefersManyVisibleObjectsToARuinedImage) {
  const auto image = [](double loss, double visibility, int objects) {
    return Candidate{.sample = {.objects = std::vector<Object>(objects)},
                     .gate_scores = {{"visibility", visibility}},
                     .edgeness = loss};
  };
  const Candidate plain = image(4, 0.95, 6), ruined = image(6, 0.5, 6), busy = image(4, 0.95, 12);
  EXPECT_GT(reward_of(ruined, Reward::loss), reward_of(plain, Reward::loss));
  EXPECT_LT(reward_of(ruined, Reward::learnable), reward_of(plain, Reward::learnable));
  EXPECT_GT(reward_of(busy, Reward::learnable), reward_of(plain, Reward::learnable));
  EXPECT_EQ(reward_of(image(9, 1, 0), Reward::loss), std::nullopt);
}

TEST(Rewording, KeepsWhatTheOrderAimedAt) {
  const std::vector<std::string> classes{"car", "bus"};
  const Order order{.prompt = "This view at night, crowded, with one more bus."};
  EXPECT_EQ(parse_prompt(reworded(order, "Very dark night, two more cars.", classes).prompt, classes),
            parse_prompt("Very dark night, crowded, two more cars, one more bus", classes));
  const std::string whole = "Very dark night, very crowded, two more buses.";
  EXPECT_EQ(reworded(order, whole, classes).prompt, whole);
  EXPECT_EQ(reworded(order, "", classes).prompt, order.prompt);
}

TEST(RepeatFactor, ShowsRareClassesMoreOften) {
  std::vector<Sample> real(16, {.objects = {{0}}});
  real.push_back({.name = "rare", .objects = {{1}}});
  const std::vector<Sample> repeated = repeat_rare_classes(real, 2, 0);
  EXPECT_EQ(repeated.size(), 20);
  EXPECT_EQ(std::ranges::count(repeated, "rare", &Sample::name), 4);
}

}  // namespace
}  // namespace blindspot
