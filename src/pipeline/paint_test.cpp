#include "pipeline/paint.h"

#include "dataset/io.h"
#include "pipeline/label_images.h"
#include "pipeline/painting_test.h"

namespace blindspot {
namespace {

class Generate : public testing::Test {
 protected:
  std::vector<fs::path> run() { return generate_images(options, models, progress); }

  TempFolder folder;
  GenerateOptions options{.out = folder / "out", .painter = {"painter"}, .prompt = "a blob", .count = 5};
  PaintingModels models;
  Progress progress;
};

TEST_F(Generate, GoesOnAfterAFailureAndMakesNothingTwice) {
  models.fails_after = 3;
  EXPECT_THAT([&] { run(); }, FailsNaming("the painter broke"));
  models.fails_after.reset();
  const std::vector<fs::path> files = run();
  ASSERT_EQ(models.requests.size(), 5);
  EXPECT_EQ(models.requests[4].seed, 4);
  EXPECT_EQ(read_image(files[4]).size(), cv::Size(512, 512));

  options.prompt = "another blob";
  EXPECT_NE(run()[0], files[0]);
}

TEST_F(Generate, PassesOnAnImageAndItsMask) {
  options.image = draw_blobs(folder / "photo.png", 0).image;
  cv::Mat mask = cv::Mat::zeros(96, 128, CV_8U);
  write_image(options.mask.emplace(folder / "mask.png"), mask);
  EXPECT_THAT([&] { run(); }, FailsNaming("no white"));
  mask.colRange(0, 32) = 250;
  write_image(*options.mask, mask);
  run();
  EXPECT_EQ(cv::countNonZero(models.requests[0].mask == 255), 32 * 96);
  EXPECT_EQ(models.requests[0].strength, 1);
}

TEST_F(Generate, RendersAnImageWithNoModel) {
  options.painter.model = "render";
  options.prompt = "at night";
  EXPECT_THAT([&] { run(); }, FailsNaming("needs --image"));
  options.image = draw_blobs(folder / "photo.png", 0).image;
  EXPECT_GT(cv::norm(read_image(run()[0]), read_image(*options.image), cv::NORM_INF), 50);
}

class Label : public testing::Test {
 protected:
  void SetUp() override {
    Dataset real{.format = Format::coco, .classes = {{"unused"}, {"Spots"}}};
    for (int i = 0; i < 8; ++i) {
      Sample& sample = real.val.emplace_back(draw_blobs(folder / fmt::format("drawn/{}.png", i), i));
      for (Object& object : sample.objects) object.label = 1;
    }
    write_dataset(real, Format::coco, folder / "real", progress);
    for (int i = 0; i < 40; ++i)
      truth.push_back(draw_blobs(folder / fmt::format("new/images/{}.png", i), 100 + i));
  }
  LabelSummary run() { return label_images(options, models, progress); }

  TempFolder folder;
  LabelOptions options{folder / "new", folder / "out", {"labeller", {{"blob", "spot"}}}, folder / "real"};
  std::vector<Sample> truth;
  PaintingModels models;
  Progress progress;
};

TEST_F(Label, WritesLabelsInTheDatasetsClasses) {
  EXPECT_EQ(run().thresholds.overall.f1, 1);
  const Dataset written = read_dataset(options.out / "dataset", progress);
  ASSERT_EQ(written.train.size(), truth.size());
  EXPECT_EQ(written.train[7].name, "7.png");
  std::vector<Box> boxes;
  for (const Object& object : written.train[7].objects) {
    EXPECT_EQ(written.classes[object.label].name, "Spots");
    boxes.push_back(object.box);
  }
  EXPECT_THAT(boxes, testing::UnorderedElementsAre(truth[7].objects[0].box, truth[7].objects[1].box));
}

TEST_F(Label, LooksAtNoImageTwiceWhateverTheThreshold) {
  run();
  EXPECT_EQ(models.detected, 48);
  options.labeller.min_score = 1;
  const LabelSummary doubtful = run();
  EXPECT_EQ(models.detected, 48);
  EXPECT_THAT(doubtful.dataset.train[0].objects, testing::Each(testing::Field(&Object::ignore, true)));
}

TEST_F(Label, RefusesToLeaveAClassUnlabelled) {
  options.labeller.class_map.clear();
  EXPECT_THAT([&] { run(); }, FailsNaming("has no class Spots"));
  options.labeller.class_map = {{"blub", "spot"}};
  EXPECT_THAT([&] { run(); }, FailsNaming("no class blub"));
}

TEST_F(Label, TakesTheLabellersOwnClassesWithoutADataset) {
  options.like.reset();
  EXPECT_THAT(run().dataset.class_names(), testing::ElementsAre("spot"));
  options.images = options.out / "dataset/images";
  EXPECT_THAT([&] { run(); }, FailsNaming("would replace"));
}

}  // namespace
}  // namespace blindspot
