#include "metrics/detections_file.h"

#include "testing/support.h"

namespace blindspot {
namespace {

class DetectionsFile : public testing::Test {
 protected:
  Predictions read_text(const std::string& text) {
    write_file(folder / "found.json", text);
    Progress silent;
    return read_detections(folder / "found.json", dataset, dataset.test, silent);
  }

  /// Reads a detection for each of these sets of fields, and returns them as "image:class".
  std::string read(std::initializer_list<const char*> entries) {
    std::string text;
    for (const char* fields : entries)
      text += fmt::format(R"(,{{{}, "bbox": [1, 2, 3, 4], "score": 0.5}})", fields);
    const Predictions predictions = read_text('[' + text.substr(1) + ']');
    std::string found;
    for (std::size_t image = 0; image < predictions.size(); ++image) {
      for (const Detection& detection : predictions[image])
        found += fmt::format("{}:{} ", image, detection.label);
    }
    return found;
  }

  TempFolder folder;
  Dataset dataset{.classes = {{.name = "car"}, {.name = "truck"}, {.name = "bus"}},
                  .train = {{.image = "/data/train/007.jpg", .name = "007.jpg"}},
                  .test = {{.image = "/data/test/007.jpg", .name = "007.jpg"},
                           {.image = "/data/test/east/a.jpg", .name = "east/a.jpg"},
                           {.image = "/data/test/west/a.jpg", .name = "west/a.jpg"}}};
};

TEST_F(DetectionsFile, FindsImagesByTheEndOfTheirPath) {
  EXPECT_EQ(
      read({R"("file": "007.jpg", "class": "bus")", R"("file": "C:\\copy\\west\\a.jpg", "class": "car")",
            R"("file": "./test/east/a.jpg", "class": "truck")"}),
      "0:2 1:1 2:0 ");
  EXPECT_THAT([&] { read({R"("file": "a.jpg", "class": "car")"}); }, FailsNaming("east/a.jpg or west/a.jpg"));
}

TEST_F(DetectionsFile, ANamesakeInAnotherSplitIsNotScored) {
  const char* in_train = R"("file": "train/007.jpg", "class": "bus")";
  EXPECT_EQ(read({in_train, R"("file": "test/007.jpg", "class": "car")"}), "0:0 ");
  EXPECT_THAT([&] { read({in_train}); }, FailsNaming("--split"));
}

TEST_F(DetectionsFile, WithoutIdsClassesCountFromWhereTheFileShows) {
  EXPECT_EQ(read({R"("image_id": 7, "category_id": 3)", R"("image_id": "007", "category_id": 1)"}),
            "0:2 0:0 ");
  EXPECT_EQ(read({R"("image_id": 7, "category_id": 0)", R"("image_id": 7, "category_id": 1.0)"}), "0:0 0:1 ");
  EXPECT_THAT([&] { read({R"("image_id": 7, "category_id": 1)"}); }, FailsNaming("from 0 or from 1"));
}

TEST_F(DetectionsFile, UsesTheDatasetsIds) {
  dataset.test[2].id = 7;
  dataset.classes[0].id = 90;
  EXPECT_EQ(read({R"("image_id": 7, "category_id": 90)"}), "2:0 ");
  EXPECT_THAT([&] { read({R"("image_id": 8, "category_id": 90)"}); }, FailsNaming("has the id 8"));
  EXPECT_THAT([&] { read({R"("image_id": 7, "category_id": 1)"}); }, FailsNaming("no class with the id 1"));
}

TEST_F(DetectionsFile, ALongFileKeepsItsOrderWhateverLooksLikeTheEndOfADetection) {
  constexpr int kCount = 40'000;
  const auto listed = [](std::string_view extra, std::string_view last_class) {
    std::string text;
    for (int i = 0; i < kCount; ++i) {
      text += fmt::format(R"(, {{"file": "007.jpg", "class": "{}", {} "bbox": [{}, 2, 3, 4], "score": 0.5}})",
                          i + 1 < kCount ? "car" : last_class, i < kCount / 2 ? "" : extra, i);
    }
    return '[' + text.substr(1) + ']';
  };
  for (const char* extra :
       {"", R"("note": "},{},{},{},{},{},{},{},{},{},{",)", R"("parts": [{},{},{},{},{},{},{},{}],)"}) {
    const std::vector<Detection> found = read_text(listed(extra, "car")).front();
    ASSERT_EQ(found.size(), kCount) << extra;
    for (int i = 0; i < kCount; ++i) ASSERT_EQ(found[i].box.x, i) << extra;
  }
  EXPECT_THAT([&] { read_text(listed("", "van")); }, FailsNaming("detection 40000: "));
  EXPECT_THAT([&] { read_text(listed(R"("class": 1,)", "car")); }, FailsNaming("detection 20001: "));
}

TEST_F(DetectionsFile, ALoneFileOfAnnotationsMayBeOfAnySplit) {
  dataset.train.clear();
  dataset.test = {{.image = "a.jpg", .name = "a.jpg"}};
  EXPECT_EQ(read({R"("file": "coco/images/val/a.jpg", "class": "bus")"}), "0:2 ");
}

TEST_F(DetectionsFile, FaultsAreNamedWithTheirPlace) {
  EXPECT_THAT([&] { read({R"("file": "b.jpg", "class": "car")"}); },
              FailsNaming("found.json, detection 1: the dataset has no image 'b.jpg'"));
  EXPECT_THAT([&] { read({R"("file": "007.jpg", "class": "van")"}); }, FailsNaming("no class 'van'"));
  EXPECT_THAT([&] { read_text(R"([{"bbox": [1, 2, 3]}])"); }, FailsNaming("has 3 numbers"));
  for (const char* text : {"", "{}", R"([{"bbox": [1, 2)", "[] []", "[3]"}) {
    EXPECT_THAT([&] { read_text(text); }, FailsNaming("found.json")) << text;
  }
  EXPECT_EQ(read_text("\xEF\xBB\xBF[]\r\n").size(), 3);
}

}  // namespace
}  // namespace blindspot
