#include "pipeline/pseudo_labels.h"

#include "testing/support.h"

namespace blindspot {
namespace {

using testing::ElementsAre;

Box slot(int index) {
  return {20.0 * index, 0, 10, 10};
}

/// One image, filled with objects and detections side by side.
struct HeldOut {
  void add(int label, int count, bool there, std::optional<double> score) {
    for (int i = 0; i < count; ++i) {
      if (there) samples[0].objects.push_back({label, slot(slots)});
      if (score) predictions[0].push_back({label, slot(slots), *score});
      ++slots;
    }
  }
  std::vector<Sample> samples{1};
  Predictions predictions{1};
  int slots = 0;
};

TEST(Thresholds, EachClassGetsItsBestF1) {
  HeldOut data;
  data.add(0, 10, true, 0.9);
  data.add(0, 10, false, 0.6);
  data.add(0, 2, true, 0.5);
  data.add(1, 10, true, 0.3);
  data.add(1, 1, false, 0.4);
  data.add(1, 5, true, std::nullopt);
  data.add(2, 2, true, 0.95);  // Too few to fit on.
  data.add(3, 10, true, std::nullopt);
  data.add(3, 1, false, 0.99);
  const Thresholds fitted = fit_thresholds(data.samples, data.predictions, 4);

  EXPECT_EQ(fitted.classes[0].sure.threshold, 0.9);
  EXPECT_DOUBLE_EQ(fitted.classes[0].sure.f1, 20.0 / 22);
  EXPECT_EQ(fitted.classes[1].sure.threshold, 0.3);
  EXPECT_DOUBLE_EQ(fitted.classes[1].sure.recall, 10.0 / 15);
  EXPECT_EQ(fitted.classes[2].sure.threshold, 0.3);
  EXPECT_GT(fitted.classes[3].sure.threshold, 1);
  EXPECT_DOUBLE_EQ(fitted.overall.f1, 2.0 * 22 / (23 + 39));
  EXPECT_DOUBLE_EQ(fit_thresholds(data.samples, data.predictions, 4, 0.55).classes[0].sure.precision, 0.5);
}

TEST(Thresholds, ALabellerThatFindsNothingIsRefused) {
  HeldOut data;
  data.add(0, 3, true, std::nullopt);
  data.add(0, 3, false, 0.9);
  EXPECT_THAT([&] { fit_thresholds(data.samples, data.predictions, 1); }, FailsNaming("none of the 3"));
}

const Thresholds kThresholds{.classes = {{{0.8}, 0.4}, {{0.8}, 0.4}}};

TEST(PseudoLabels, DoubtfulBoxesBecomeIgnoreRegions) {
  const std::vector<Detection> found = without_repeats({{0, slot(2), 0.3},
                                                        {0, slot(1), 0.5},
                                                        {1, slot(0), 0.85},
                                                        {0, slot(0), 0.9},
                                                        {0, slot(0).moved(1, 0), 0.89},
                                                        {0, slot(0).moved(3, 0), 0.5}});
  EXPECT_THAT(pseudo_labels(found, kThresholds), ElementsAre(Object{0, slot(0)}, Object{0, slot(1), true}));
}

TEST(PseudoLabels, AnEditKeepsOnlyTheBoxesThatAreFoundAgain) {
  const std::vector<Object> source{{0, slot(0)}, {0, slot(1)}, {0, slot(2)}, {0, {200, 0, 50, 50}, true}};
  const std::vector<Detection> found{
      {1, slot(2), 0.9}, {1, slot(5), 0.9}, {0, slot(11), 0.9}, {0, slot(0).moved(1, 1), 0.5}};
  const Relabelled edit = relabel(source, found, kThresholds);
  EXPECT_THAT(edit.objects, ElementsAre(source[0], Object{0, slot(1), true}, Object{0, slot(2), true},
                                        source[3], Object{1, slot(5)}));
  EXPECT_EQ(edit.confirmed, 1);
  EXPECT_EQ(edit.lost, 2);
}

}  // namespace
}  // namespace blindspot
