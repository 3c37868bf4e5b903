#include <gmock/gmock.h>

#include <set>

#include "core/json.h"
#include "dataset/check.h"
#include "dataset/splits.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::size_t boxes_in(const std::vector<Sample>& samples) {
  std::size_t count = 0;
  for (const Sample& sample : samples) count += sample.objects.size();
  return count;
}

void expect_boxes(const Dataset& dataset, const Json& expected) {
  ASSERT_EQ(dataset.train.size(), expected.size());
  for (const Sample& sample : dataset.train) {
    const Json& boxes = expected.at(sample.image.stem().string());
    ASSERT_EQ(sample.objects.size(), boxes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const Box& box = sample.objects[i].box;
      EXPECT_EQ(dataset.classes[sample.objects[i].label].name, boxes[i][0].get<std::string>());
      for (int at = 1; const double value : {box.x, box.y, box.width, box.height}) {
        EXPECT_NEAR(value, boxes[i][at++].get<double>(), 0.01);
      }
    }
  }
}

TEST(RealData, EachCaseGivesWhatItExpects) {
  REQUIRE_SHARED("cases");
  Progress progress;
  int cases = 0;
  for (const auto& folder : fs::directory_iterator(shared("cases"))) {
    if (!folder.is_directory()) continue;
    ++cases;
    SCOPED_TRACE(folder.path());
    const Json expected = Json::parse(read_file(folder.path() / "expected.json"));
    const auto inspect = [&] {
      return inspect_dataset(folder.path() / expected["open"].get<std::string>(), progress);
    };
    if (expected.contains("refuse")) {
      EXPECT_THAT(inspect, FailsNaming(expected["refuse"]));
      continue;
    }
    const Inspection found = inspect();
    expect_boxes(found.dataset, expected["boxes"]);
    if (expected.contains("mentions")) {
      EXPECT_THAT(describe_problems(found.problems, 3),
                  Contains(HasSubstr(expected["mentions"].get<std::string>())));
    }
  }
  EXPECT_GT(cases, 0);
}

TEST(RealData, EveryLayoutLoads) {
  REQUIRE_SHARED("data");
  // Images in train, val and test, then all boxes.
  const std::map<std::string, std::array<std::size_t, 4>> layouts = {
      {"bccd", {205, 87, 72, 4886}},
      {"coco-parity", {0, 100, 0, 839}},
      {"outpainted", {27, 0, 0, 27}},
      {"vehicles", {687, 170, 0, 857}},
      {"formats/coco_dataset/coco", {1, 1, 0, 3}},
      {"formats/coco_dataset/coco_instances", {1, 1, 0, 3}},
      {"formats/coco_dataset/coco_person_keypoints", {1, 1, 0, 3}},
      {"formats/coco_dataset/coco_roboflow", {1, 1, 0, 3}},
      {"formats/coco_dataset/mmdet_coco", {1, 1, 0, 3}},
      {"formats/roboflow_dataset/coco", {2, 1, 0, 4}},
      {"formats/roboflow_dataset/voc", {2, 1, 0, 4}},
      {"formats/roboflow_dataset/yolo", {2, 1, 0, 4}},
      {"formats/voc_dataset/voc_dataset1", {1, 0, 1, 2}},
      {"formats/voc_dataset/voc_dataset2", {5, 0, 0, 4}},
      {"formats/voc_dataset/voc_dataset3", {1, 0, 0, 1}},
      {"formats/yolo_dataset/annotations", {1, 0, 0, 2}},
      {"formats/yolo_dataset/labels", {1, 1, 0, 4}},
      {"formats/yolo_dataset/strict", {1, 0, 0, 2}},
  };
  Progress progress;
  for (const auto& [name, counts] : layouts) {
    const Dataset data = read_dataset(shared("data") / name, progress);
    EXPECT_EQ((std::array{data.train.size(), data.val.size(), data.test.size(),
                          boxes_in(data.train) + boxes_in(data.val) + boxes_in(data.test)}),
              counts)
        << name;
  }
  EXPECT_THAT([&] { read_dataset(shared("data/formats/roboflow_dataset/yolo_obb"), progress); },
              FailsNaming("oriented"));
  EXPECT_THAT([&] { read_dataset(shared("data/formats/coco_dataset/coco_image_info"), progress); },
              FailsNaming("no boxes"));
}

TEST(RealData, AListFileGivesFramesInOrderWithTheirTags) {
  REQUIRE_SHARED("data/highway");
  Progress progress;
  const Inspection found = inspect_dataset(shared("data/highway/daylight.yaml"), progress);
  ASSERT_EQ(found.dataset.train.size(), 202);
  EXPECT_THAT(found.dataset.train[1].name, testing::StartsWith("pagi_16112021_mp4-3_"));
  EXPECT_EQ(found.dataset.train[1].tags.at("clip"), "pagi_16112021");
  EXPECT_THAT(describe_problems(found.problems, 3), testing::IsEmpty());
}

TEST(RealData, CheckFindsTheKnownFaultsOfBccd) {
  REQUIRE_SHARED("data/bccd");
  Progress progress;
  EXPECT_THAT(describe_problems(check_dataset(shared("data/bccd"), progress).problems, 9),
              testing::UnorderedElementsAre(
                  HasSubstr("BloodImage_00338.xml:"), HasSubstr("BloodImage_00343.xml:"),
                  HasSubstr("00037.jpg: this val image is a near-duplicate of BloodImage_00038.jpg")));
}

TEST(RealData, AFixedCamerasFramesAreNoDuplicates) {
  REQUIRE_SHARED("data/highway");
  Progress progress;
  const std::vector<Problem> problems = check_dataset(shared("data/highway"), progress).problems;
  EXPECT_LT(
      std::ranges::count_if(problems, [](const Problem& one) { return one.message.contains("duplicate"); }),
      10);
}

TEST(RealData, PhotosNamedByClassGiveATestSplitOfEveryClass) {
  REQUIRE_SHARED("data/vehicles");
  Progress progress;
  Dataset data = read_dataset(shared("data/vehicles"), progress);
  prepare_for_training(data, {}, progress);
  std::set<int> labels;
  for (const Sample& sample : data.test) labels.insert(sample.objects[0].label);
  EXPECT_EQ(labels.size(), 11);
  EXPECT_THAT((std::array{data.train.size(), data.val.size(), data.test.size()}),
              testing::ElementsAre(584, 170, 103));
}

TEST(RealData, OnlyFramesShareBlocks) {
  REQUIRE_SHARED("data");
  Progress progress;
  const auto blocks_in = [&](const char* name) {
    return std::ranges::max(frame_blocks(read_dataset(shared("data") / name, progress).val, progress)) + 1;
  };
  EXPECT_EQ(blocks_in("bccd"), 87);
  EXPECT_EQ(blocks_in("vehicles"), 170);
  EXPECT_THAT(blocks_in("highway"), testing::AllOf(testing::Ge(10), testing::Le(20)));
}

}  // namespace
}  // namespace blindspot
