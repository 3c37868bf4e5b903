#include "render/preset.h"

#include "testing/support.h"

namespace blindspot {
namespace {

TEST(Presets, MatchAClassByItsLastWords) {
  for (const char* name :
       {"Cars", "school_bus", "SUV", "mini truck", "truck-xl-", "PickupTruck", "e-rickshaw", "buses"}) {
    EXPECT_TRUE(find_domain({name}, {}).classes[0].lamps) << name;
  }
  for (const char* name : {"bus stop", "car door", "carrot", "person", "RBC", ""}) {
    EXPECT_FALSE(find_domain({name}, {}).classes[0].lamps) << name;
  }
}

TEST(Presets, KeepPaintWhereColourTellsAnyClass) {
  EXPECT_TRUE(find_domain({"car", "bus"}, {}).classes[0].any_colour);
  EXPECT_FALSE(find_domain({"car", "taxi"}, {}).classes[0].any_colour);
  EXPECT_FALSE(find_domain({"apple"}, {}).classes[0].any_colour);
}

TEST(Presets, TheUsersComesFirst) {
  const TempFolder folder;
  write_file(folder / "mine.yaml", "classes:\n- {names: forklift, lamps: {count: 3}}\n- names: [car]\n");
  const Domain domain = find_domain({"forklift", "car", "bus"}, folder / "mine.yaml");
  EXPECT_EQ(domain.classes[0].lamps->count, 3);
  EXPECT_FALSE(domain.classes[1].lamps);
  EXPECT_TRUE(domain.classes[2].lamps);
  EXPECT_NE(domain.digest, find_domain({"forklift"}, {}).digest);
}

TEST(Presets, FaultsNameTheFileAndTheCause) {
  const TempFolder folder;
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"", "classes"},
                                          {"classes: [", "line"},
                                          {"format: 2\nclasses: []", "format 2"},
                                          {"outdors: true\nclasses: []", "outdors"},
                                          {"street_lamps: [orange]\nclasses: []", "orange"},
                                          {"classes: [{names: a, lamps: {height: [0.5, 2]}}]", "height"},
                                          {"classes: [{names: a, lamps: {count: 0}}]", "count"}}) {
    write_file(folder / "bad.yaml", text);
    EXPECT_THAT([&] { find_domain({"a"}, folder / "bad.yaml"); },
                testing::AllOf(FailsNaming("bad.yaml"), FailsNaming(cause)))
        << text;
  }
}

}  // namespace
}  // namespace blindspot
