#include <gmock/gmock.h>

#include <atomic>

#include "core/duration.h"
#include "core/error.h"
#include "core/files.h"
#include "core/parallel.h"
#include "core/parse_json.h"
#include "core/random.h"
#include "testing/support.h"

namespace blindspot {
namespace {

TEST(Files, WritingLeavesOnlyTheWholeFile) {
  const TempFolder folder;
  write_file(folder / "a/b.txt", "first");
  write_file(folder / "a/b.txt", "second");
  EXPECT_EQ(read_file(folder / "a/b.txt"), "second");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "a"), {}), 1);
}

TEST(Files, ErrorsNameTheFile) {
  const TempFolder folder;
  write_file(folder / "big.txt", "12345");
  EXPECT_THAT([&] { read_file(folder / "absent.txt"); }, FailsNaming("absent.txt"));
  EXPECT_THAT([&] { read_file(folder / "big.txt", 4); }, FailsNaming("big.txt"));
  EXPECT_THAT([&] { make_empty_folder(folder.path()); }, FailsNaming("already holds"));
}

TEST(Json, IsRefusedWhenNestedTooDeeply) {
  const auto nested = [](int depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_TRUE(parse_json(nested(64)).is_array());
  EXPECT_THAT([&] { parse_json(nested(1'000'000)); }, FailsNaming("nested over 64"));
  EXPECT_EQ(parse_json(R"("\")" + nested(99) + '"'), '"' + nested(99));
}

TEST(ModelJson, RefusesNumbersThatNoIntHolds) {
  EXPECT_THAT([] { parse_model_json(R"({"shape": [0, 66666666666000000000000]})"); },
              FailsNaming("too large"));
  EXPECT_EQ(parse_model_json("[-13.5, 23000000000]"), Json({-13.5, 23'000'000'000}));
}

TEST(Durations, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_duration("90s"), 90);
  EXPECT_EQ(parse_duration("20 Min"), 1200);
  EXPECT_EQ(parse_duration("1.5h"), 5400);
  EXPECT_EQ(parse_duration("1h30m"), 5400);
  for (const char* text : {"20", "", "-5m", "soon", "0s"})
    EXPECT_THROW(parse_duration(text), UsageError) << text;
}

TEST(Seeds, DependOnSeedStageAndIndex) {
  const std::uint64_t seed = derive_seed(1, "a", 2);
  EXPECT_EQ(seed, derive_seed(1, "a", 2));
  EXPECT_NE(seed, derive_seed(2, "a", 1));
  EXPECT_NE(seed, derive_seed(1, "b", 2));
}

TEST(Parallel, VisitsEachIndexAndPassesErrorsOn) {
  std::atomic<std::size_t> sum = 0;
  parallel_for(100, [&](std::size_t index) { sum += index; });
  EXPECT_EQ(sum, 4950);
  EXPECT_THAT([] { parallel_for(9, [](std::size_t) { throw Error("broken"); }); }, FailsNaming("broken"));
}

}  // namespace
}  // namespace blindspot
