#include "render/prompt.h"

#include <gmock/gmock.h>

namespace blindspot {
namespace {

using enum Condition;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

const std::vector<std::string> kClasses{"car",       "bus",  "school_bus", "SUV",    "small-vehicle",
                                        "Platelets", "snow", "7",          "person", "cars"};

Scene parse(std::string_view text) {
  return parse_prompt(text, kClasses);
}

TEST(Conditions, AreFoundByNameOrSynonym) {
  for (const Condition condition : kConditions) EXPECT_EQ(find_condition(to_string(condition)), condition);
  EXPECT_EQ(find_condition(" Night-time "), night);
  EXPECT_EQ(find_condition("wet_road"), wet_road);
  EXPECT_EQ(find_condition("occluded"), hidden);
  EXPECT_EQ(find_condition("far away"), far);
  for (const char* other : {"", "day", "no rain", "night club"})
    EXPECT_EQ(find_condition(other), std::nullopt) << other;
}

TEST(Prompts, StrengthGoesWithTheNextConditionOnly) {
  EXPECT_THAT(
      parse("Heavy rain at night; a heavy truck in slightly hazy air").conditions,
      ElementsAre(Pair(night, Strength::any), Pair(rain, Strength::heavy), Pair(fog, Strength::light)));
  EXPECT_THAT(parse("a traffic light at dusk").conditions, ElementsAre(Pair(dusk, Strength::any)));
}

TEST(Prompts, NegationRulesOut) {
  const Scene scene = parse("no cars at night, without any rain or snow, fog-free, glare, no more buses");
  EXPECT_THAT(scene.conditions, ElementsAre(Pair(night, Strength::any), Pair(glare, Strength::any)));
  EXPECT_THAT(scene.excluded, ElementsAre(rain, fog, snow));
  EXPECT_THAT(scene.additions, IsEmpty());
}

TEST(Prompts, NegationRunsThroughAList) {
  EXPECT_THAT(parse("no rain, fog or snow").excluded, ElementsAre(rain, fog, snow));
  EXPECT_THAT(parse("without rain and fog").excluded, ElementsAre(rain, fog));
  EXPECT_THAT(parse("it isn't raining").excluded, ElementsAre(rain));
  EXPECT_THAT(parse("no rain, heavy fog").conditions, ElementsAre(Pair(fog, Strength::heavy)));
  EXPECT_THAT(parse("no rain and thick fog").conditions, ElementsAre(Pair(fog, Strength::heavy)));
}

TEST(Prompts, WordsAboutOneThingAreNoCondition) {
  EXPECT_EQ(parse("a dark car and a dark blue bus close to a small-vehicle"), Scene());
}

TEST(Prompts, AskForObjects) {
  const Scene scene =
      parse("three cars; two more buses, far away on the left, another big school bus. Add 999 people");
  EXPECT_THAT(scene.additions,
              ElementsAre(Addition{1, 2, Addition::Size::small, Addition::Place::left},
                          Addition{2, 1, Addition::Size::large}, Addition{8, Addition::kMaxCount}));
  EXPECT_THAT(scene.conditions, IsEmpty());
}

TEST(Prompts, DescriptionsParseBack) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    Scene scene;
    for (const Condition condition : kConditions) {
      if (random.chance(0.15)) {
        scene.conditions[condition] = static_cast<Strength>(random.index(4));
      } else if (random.chance(0.05)) {
        scene.excluded.insert(condition);
      }
    }
    for (int left = random.index(3); left > 0; --left) {
      scene.additions.push_back({static_cast<int>(random.index(kClasses.size())),
                                 random.chance(0.3) ? std::nullopt : std::optional<int>(1 + random.index(14)),
                                 static_cast<Addition::Size>(random.index(3)),
                                 static_cast<Addition::Place>(random.index(6))});
    }
    const std::string text = describe(scene, kClasses, random);
    ASSERT_TRUE(parse(text) == scene) << text;
  }
}

}  // namespace
}  // namespace blindspot
