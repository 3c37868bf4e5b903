#include <gmock/gmock.h>

#include "pipeline/arms.h"
#include "pipeline/budget.h"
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
  EXPECT_THAT(shares, testing::Pointwise(testing::DoubleNear(1e-12), {0.64, 0.16, 0.5, 0.0, 0.0}));
  EXPECT_EQ(budget.layout.front().scene.additions.at(0).label, 1);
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
  const std::vector<Candidate> candidates{{.prompt = "easy", .edgeness = 1},
                                          {.prompt = "rejected"},
                                          {.prompt = "hard", .edgeness = 2},
                                          {.prompt = "a", .edgeness = 1},
                                          {.prompt = "b", .edgeness = 1.01},
                                          {.prompt = "c", .edgeness = 1},
                                          {.prompt = "same", .edgeness = 1},
                                          {.prompt = "same", .edgeness = 3},
                                          {.prompt = "rejected"}};
  const std::vector<RewriteRequest> requests(3, {.caption = "2 cars."});
  EXPECT_THAT(make_pairs(requests, candidates, 3),
              testing::ElementsAre(PreferencePair{"", "2 cars.", "", "hard", "easy"}));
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
