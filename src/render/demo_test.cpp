#include "render/demo.h"

#include "dataset/io.h"
#include "testing/support.h"

namespace blindspot {
namespace {

TEST(Demo, TrainsByDayWithFewBuses) {
  const TempFolder folder;
  Progress progress;
  const Dataset dataset = read_dataset(draw_demo(folder.path(), 1), progress);
  const auto by_day = [](const Sample& sample) { return sample.tags.at("condition") == "day"; };
  EXPECT_EQ(std::ranges::count_if(dataset.train, by_day), 120);
  EXPECT_EQ(std::ranges::count_if(dataset.val, by_day), dataset.val.size() / 2);
  EXPECT_EQ(std::ranges::count_if(dataset.test, by_day), 40);
  std::array<int, 3> counts{};
  for (const Sample& sample : dataset.train) {
    for (const Object& object : sample.objects) ++counts.at(object.label);
  }
  EXPECT_GT(counts[1], 0);
  EXPECT_LT(counts[1] * 8, counts[0]);
}

}  // namespace
}  // namespace blindspot
