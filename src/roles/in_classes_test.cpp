#include "roles/in_classes.h"

#include "testing/support.h"

namespace blindspot {
namespace {

constexpr Box kFirst{0, 0, 10, 10}, kSecond{50, 0, 10, 10};

struct KiteAndCar : Detector {
  const std::vector<std::string>& classes() const override { return names; }
  int input_size() const override { return 64; }
  Predictions detect(std::span<const Picture>, double) override {
    return {{{0, kFirst, 1}, {1, kSecond, 0.75}}};
  }
  std::vector<double> losses(std::span<const Picture>) override { return {7}; }
  std::vector<std::string> names{"kite", "car"};
};

TEST(InClasses, MatchesByNameAndIsBlindToTheRest) {
  const Picture picture{.objects = {{2, kSecond}}};
  const auto detector = in_classes(std::make_unique<KiteAndCar>(), {"Bus", "Van", "Car"});
  EXPECT_THAT(detector->detect({&picture, 1}, 0)[0],
              testing::ElementsAre(testing::Field(&Detection::label, 2)));
  EXPECT_EQ(detector->losses({&picture, 1})[0], 0.25);
  EXPECT_EQ(in_classes(std::make_unique<KiteAndCar>(), {"kite", "car"})->losses({&picture, 1})[0], 7);
  EXPECT_THAT(labels_among(KiteAndCar(), std::vector<std::string>{"Car", "car"}),
              testing::ElementsAre(-1, 1));
  EXPECT_THAT([] { in_classes(std::make_unique<KiteAndCar>(), {"cell"}); }, FailsNaming("kite, car"));
}

}  // namespace
}  // namespace blindspot
