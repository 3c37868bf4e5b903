#include "core/team.h"

#include <thread>

#include "testing/ranks.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using namespace std::chrono_literals;

TEST(Team, DealsEachNumberOnceAndMostToTheRanksThatAreFree) {
  if (!on_ranks(3)) return;
  const int rank = team().place().rank;
  std::vector<int> times(300), by_rank(3);
  const auto work = [&](Portion part) {
    std::this_thread::sleep_for(part.count * (rank == 1 ? 200ms : 1ms));
    return rank;
  };
  team().deal(times.size(), 4, work, [&](Portion part, const Json& maker) {
    for (std::size_t i = 0; i < part.count; ++i) ++times.at(part.first + i);
    by_rank.at(maker) += part.count;
  });
  EXPECT_THAT(times, testing::Each(team().leads() ? 1 : 0));
  if (team().leads()) {
    EXPECT_LT(by_rank[1], std::min(by_rank[0], by_rank[2]));
  }
}

TEST(Team, TheLeaderAnswersAloneAndAllSum) {
  if (!on_ranks(3)) return;
  const int rank = team().place().rank;
  EXPECT_EQ(team().ask_leader([&] { return Json{rank, team().size(), team().sum(5.0)}; }), Json({0, 1, 5}));
  EXPECT_EQ(team().sum(rank + 1.0), 6);
  EXPECT_TRUE(team().agrees_on("same"));
  EXPECT_FALSE(team().agrees_on(rank == 2 ? "other" : "same"));

  EXPECT_EQ(team().part_of(8).first, (std::array{0, 3, 6}[rank]));
  EXPECT_EQ(team().part_of(8).count, (std::array{3, 3, 2}[rank]));
  EXPECT_EQ(team().part_of(9, 4).count, (std::array{5, 4, 0}[rank]));
  EXPECT_EQ(team().part_of(3, 4).count, (std::array{3, 0, 0}[rank]));
}

TEST(Team, AFailureStopsTheDealingAndKeepsWhatCameBefore) {
  std::size_t taken = 0;
  const auto work = [](Portion part) { return part.first < 20 ? Json() : throw Error("no more"); };
  EXPECT_THAT([&] { team().deal(100, 10, work, [&](Portion part, const Json&) { taken += part.count; }); },
              FailsNaming("no more"));
  EXPECT_EQ(taken, 20);
  EXPECT_THROW(team().deal(
                   1, 1, [](Portion) { return team().sum(1.0); }, [](Portion, const Json&) {}),
               std::logic_error);
}

}  // namespace
}  // namespace blindspot
