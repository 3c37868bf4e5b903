#include "core/random.h"
#include "dataset/paths.h"
#include "dataset/support_test.h"

namespace blindspot {
namespace {

constexpr std::array kFormats = {Format::yolo, Format::coco, Format::voc};

class Writing : public DatasetFolder {
 protected:
  Sample sample(const std::string& name, std::vector<Object> objects = {{.box = {8, 6, 32, 24}}}) const {
    if (!fs::exists(folder / "source.png")) image("source.png");
    return {.image = folder / "source.png",
            .name = name,
            .width = 80,
            .height = 60,
            .objects = std::move(objects)};
  }

  Dataset through(const Dataset& dataset, Format format) {
    out = folder / "out" / std::to_string(++written);
    write_dataset(dataset, format, out, progress);
    return read_dataset(out, progress);
  }

  Dataset random_dataset(Random& random) const {
    Dataset dataset{
        .classes = {{.name = "no"}, {.name = "unused"}, {.name = "a <b> & \"c\": d"}, {.name = "公交车"}}};
    for (int number = 0; const std::string_view split : kSplits) {
      for (int i = 0; i < 3; ++i) {
        Sample& made = dataset.split(split).emplace_back(sample(fmt::format("é {}.png", ++number), {}));
        made.tags["note"] = random.pick(std::array{"=1+1", "wet, dark"});
        for (std::size_t count = random.index(4); count > 0; --count) {
          const Box box{random.uniform(-9, 70), random.uniform(-9, 50), random.uniform(10, 40),
                        random.uniform(10, 40)};
          made.objects.push_back(
              {.label = random.pick(std::array{0, 2, 3}), .box = intersection(box, {0, 0, 80, 60})});
        }
      }
    }
    return dataset;
  }

  fs::path out;
  int written = 0;
};

void expect_same(const Sample& got, const Sample& wanted, double tolerance) {
  EXPECT_EQ(got.name, wanted.name);
  EXPECT_EQ(got.tags, wanted.tags);
  ASSERT_EQ(got.objects.size(), wanted.objects.size());
  for (std::size_t i = 0; i < got.objects.size(); ++i) {
    const Box& a = got.objects[i].box;
    const Box& b = wanted.objects[i].box;
    EXPECT_EQ(got.objects[i].label, wanted.objects[i].label);
    for (const double gap : {a.x - b.x, a.y - b.y, a.right() - b.right(), a.bottom() - b.bottom()})
      EXPECT_NEAR(gap, 0, tolerance);
  }
}

TEST_F(Writing, RoundTripsKeepEveryBox) {
  Random random(3);
  for (const Format first : kFormats) {
    for (const Format second : kFormats) {
      const Dataset wanted = random_dataset(random);
      const Dataset got = through(through(wanted, first), second);
      EXPECT_EQ(got.format, second);
      EXPECT_EQ(got.class_names(), wanted.class_names());
      for (const std::string_view split : kSplits) {
        ASSERT_EQ(got.split(split).size(), 3);
        for (int i = 0; i < 3; ++i) {
          expect_same(got.split(split)[i], wanted.split(split)[i],
                      first == Format::voc || second == Format::voc ? 0.5 : 1e-5);
        }
      }
    }
  }
}

TEST_F(Writing, CocoKeepsAllAndGivesFreshIds) {
  const Object rich{.box = {1.25, 2, 8, 5},
                    .ignore = true,
                    .area = 20,
                    .polygons = {{{1.25, 2}, {9, 2}, {9, 7}}},
                    .attributes = {{"doors", "4"}, {"plate", "007"}}};
  Dataset dataset{.classes = {{.name = "car", .id = 90}},
                  .train = {sample("a.png", {rich}), sample("b.png"), sample("c.png")}};
  dataset.train[0].id = dataset.train[1].id = 12;
  const Dataset got = through(dataset, Format::coco);
  EXPECT_EQ(got.classes[0].id, 90);
  EXPECT_THAT(got.train[0].objects, testing::ElementsAre(rich));
  EXPECT_THAT((std::array{*got.train[0].id, *got.train[1].id, *got.train[2].id}),
              testing::ElementsAre(12, 13, 14));
}

struct Warnings : Progress {
  void warn(std::string_view message) override { text += std::string(message) + '\n'; }
  std::string text;
};

TEST_F(Writing, MasksAreKeptOrReported) {
  image("in/a.png");
  file("in/labels.json", R"({"images": [{"id": 1, "file_name": "a.png"}], "categories": [{"id": 1}],
    "annotations": [
      {"image_id": 1, "category_id": 1, "bbox": [0, 2, 1, 3], "keypoints": [0, 2, 1],
       "segmentation": {"counts": [2, 3, 4795], "size": [60, 80]}},
      {"image_id": 1, "category_id": 1, "bbox": [0, 2, 1, 4],
       "segmentation": {"size": [60, 80], "counts": "2\\e4"}}]})");
  Warnings warnings;
  const Dataset dataset = read_dataset(folder / "in", warnings);
  const std::vector<Object> got = through(dataset, Format::coco).train[0].objects;
  EXPECT_EQ(got[0].mask, R"({"size":[60,80],"counts":[2,3,4795]})");
  EXPECT_EQ(got[1].mask, R"({"size":[60,80],"counts":"2\\e4"})");
  write_dataset(dataset, Format::yolo, folder / "yolo", warnings);
  EXPECT_THAT(warnings.text, testing::HasSubstr("2 masks became boxes"));
  EXPECT_THAT(warnings.text, testing::HasSubstr("the keypoints in"));
}

TEST_F(Writing, WhatAKilledTryLeftIsNotInTheWay) {
  file("out/1/.unfinished/.blindspot", "");
  file("out/1/.unfinished/images/train/stale.png", "");
  const Dataset dataset{.classes = {{.name = "car"}}, .train = {sample("a.png")}};
  EXPECT_EQ(through(dataset, Format::yolo).train.size(), 1);
  EXPECT_FALSE(fs::exists(out / ".unfinished"));
}

TEST_F(Writing, YoloKeepsPolygonsAndVocAttributes) {
  const Object object{.box = {20, 15, 20, 15},
                      .polygons = {{{20, 15}, {40, 15}, {40, 30}}},
                      .attributes = {{"colour", "red"}, {"difficult", "1"}}};
  const Dataset dataset{.classes = {{.name = "car"}}, .train = {sample("a.png", {object})}};
  EXPECT_EQ(through(dataset, Format::yolo).train[0].objects[0].polygons, object.polygons);
  EXPECT_EQ(through(dataset, Format::voc).train[0].objects[0].attributes, object.attributes);
}

TEST_F(Writing, IgnoreRegionsAreGreyButNotOverObjects) {
  const Dataset dataset{
      .classes = {{.name = "car"}},
      .train = {sample("a.png", {{.box = {10, 10, 10, 10}}, {.box = {0, 0, 40, 40}, .ignore = true}})}};
  for (const Format format : {Format::yolo, Format::voc}) {
    const Sample got = through(dataset, format).train[0];
    const cv::Mat3b pixels = read_image(got.image);
    EXPECT_EQ(got.objects.size(), 1);
    EXPECT_EQ(pixels(30, 30), cv::Vec3b::all(114));
    EXPECT_EQ(pixels(15, 15), cv::Vec3b(10, 20, 30));
    EXPECT_EQ(pixels(50, 50), cv::Vec3b(10, 20, 30));
  }
  EXPECT_EQ(cv::Mat3b(read_image(folder / "source.png"))(30, 30), cv::Vec3b(10, 20, 30));
}

TEST_F(Writing, NamesNeitherClashNorLeaveTheFolder) {
  Dataset dataset{.classes = {{.name = "../../../car"}}, .val = {sample("a.png")}};
  for (const char* name : {"a.png", "a.png", "a.bmp", "../../../../up.png", "..\\b.png", ".c.png",
                           "images/d.png", "..", "\xE9.png"}) {
    dataset.train.push_back(sample(name));
  }
  dataset.train.push_back(sample(folder / "absolute.png"));
  for (const Format format : kFormats) {
    const Dataset got = through(dataset, format);
    EXPECT_EQ(got.train.size(), 10);
    EXPECT_EQ(got.val.size(), 1);
    for (const Sample& one : got.train) {
      EXPECT_EQ(one.objects.size(), 1) << one.name;
      EXPECT_EQ(fs::hard_link_count(one.image), 1);
    }
  }
  EXPECT_THAT(files_under(folder.path()), testing::ElementsAre(folder / "source.png"));
}

TEST_F(Writing, NeverOverwritesAndLeavesNothingHalfDone) {
  Dataset dataset{.classes = {{.name = "car"}}, .train = {sample("a.png"), sample("b.png")}};
  EXPECT_THAT([&] { write_dataset(dataset, Format::yolo, folder.path(), progress); },
              FailsNaming("already holds"));
  dataset.train[1].image = folder / "gone.png";
  EXPECT_THAT([&] { through(dataset, Format::yolo); }, FailsNaming("gone.png"));
  EXPECT_TRUE(fs::is_empty(out));
}

}  // namespace
}  // namespace blindspot
