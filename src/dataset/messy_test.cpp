#include "dataset/check.h"
#include "dataset/support_test.h"

namespace blindspot {
namespace {

using testing::ElementsAre;

constexpr std::string_view kCleanRow = "0 0.3 0.3 0.4 0.4\n";

class Messy : public DatasetFolder {
 protected:
  /// A COCO file with one image, which has these boxes.
  void coco(std::string_view image_name, const std::vector<std::string>& boxes = {"8, 6, 32, 24"},
            std::string_view categories = R"({"id": 1, "name": " car\n"})") const {
    std::string annotations;
    for (const std::string& box : boxes) {
      annotations += fmt::format(R"({}{{"image_id": 1, "category_id": 1, "bbox": [{}]}})",
                                 annotations.empty() ? "\n" : ",\n", box);
    }
    file("labels.json",
         fmt::format(R"({{"images": [{{"id": 1, {}, "width": 80, "height": 60}}], "categories": [{}], )"
                     R"("annotations": [{}]}})",
                     image_name, categories, annotations));
  }
};

TEST_F(Messy, ImagesAreFoundByTheirUrls) {
  image("images/a b.jpg");
  for (const char* name : {R"("file_name": "https://example.invalid/3/a%20b.jpg?key=a.b")",
                           R"("file_name": "/data/local-files/?d=photos/a%20b.jpg")",
                           R"("coco_url": "http://example.invalid/a b.jpg")"}) {
    coco(name);
    EXPECT_THAT(read(), ElementsAre("train a b.jpg car 8 6 32 24")) << name;
    EXPECT_THAT(problems(), ElementsAre());
  }
}

TEST_F(Messy, LabelsMayKeepTheImagesExtensionOrLieInATwinFolder) {
  image("yolo/train_images/a.jpg");
  file("yolo/train_labels/a.jpg.txt", kCleanRow);
  image("yolo/val/img/b.jpg");
  file("yolo/val/label/b.txt", kCleanRow);
  EXPECT_THAT(read("yolo"), ElementsAre("train a.jpg 0 8 6 32 24", "val b.jpg 0 8 6 32 24"));

  image("voc/a.png");
  file("voc/a.png.xml",
       "<annotation><object><name>car</name><bndbox><xmin>8</xmin><ymin>6</ymin><xmax>40</xmax>"
       "<ymax>30</ymax></bndbox></object></annotation>");
  EXPECT_THAT(read("voc"), ElementsAre("train a.png car 8 6 32 24"));
  EXPECT_THAT(problems(), ElementsAre());
}

TEST_F(Messy, ADataYamlWithNoLabelsYieldsToThoseThatAreThere) {
  image("images/a.jpg");
  file("data.yaml", "train: images\nnames: [bus]\n");
  coco(R"("file_name": "a.jpg")");
  EXPECT_THAT(read(), ElementsAre("train a.jpg car 8 6 32 24"));
}

TEST_F(Messy, AnotherFormatsNumbersAreRefused) {
  image("a.jpg");
  coco(R"("file_name": "a.jpg")", {"0.1, 0.1, 0.4, 0.4", "0.5, 0.2, 0.1, 0.3"});
  expect_refusal("fractions of the image");
  coco(R"("file_name": "a.jpg")", {"8, 6, 40, 30", "40, 30, 70, 50", "50, 5, 60, 15", "5, 40, 15, 55"});
  expect_refusal("two corners");
  coco(R"("file_name": "a.jpg")", {"8, 6, 40, 30", "4, 3, 70, 50", "5, 5, 60, 15", "5, 4, 15, 55"});
  EXPECT_EQ(read().size(), 4);
}

TEST_F(Messy, RefusalsShowThePlace) {
  image("a.jpg");
  coco(R"("file_name": "a.jpg")", {"8, 6, 32, 24", "8, NaN, 32, 24"});
  expect_refusal("labels.json:3");
  expect_refusal("NaN");
  coco(R"("file_name": "a.jpg")", {"8, 6, 1e308, 1e308"});
  expect_refusal("too large a number");

  file("a.txt", kCleanRow);
  file("data.yaml", "train: .\nnames:\n\t0: car\n");
  expect_refusal(R"("\t0: car")");
  file("data.yaml", "train: .\nnames: {1: car}\n");
  expect_refusal("a.txt:1: class 0 has no name");
}

TEST_F(Messy, CheckNamesPointersAndClassesSpelledTwice) {
  file("a.jpg", "version https://git-lfs.github.com/spec/v1\n");
  coco(R"("file_name": "a.jpg")", {"8, 6, 32, 24"},
       R"({"id": 1, "name": "Stop sign"}, {"id": 2, "name": "stop_sign"})");
  const std::vector<Problem> found = check_dataset(folder.path(), progress).problems;
  ASSERT_EQ(found.size(), 2);
  EXPECT_THAT(found[0].message, testing::HasSubstr("git lfs pull"));
  EXPECT_EQ(found[1].kind, "similar_class");
}

}  // namespace
}  // namespace blindspot
