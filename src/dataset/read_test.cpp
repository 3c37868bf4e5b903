#include "dataset/csv.h"
#include "dataset/support_test.h"

namespace blindspot {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::Pair;
using testing::UnorderedElementsAre;

using Reading = DatasetFolder;

constexpr std::string_view kRow = "0 0.3 0.3 0.4 0.4\n";
constexpr const char* kCar = "train a.jpg car 8 6 32 24";

std::string coco(std::string_view name, std::string_view categories = R"({"id":1,"name":"car"})",
                 std::string_view annotation = R"("category_id":1,"bbox":[8,6,32,24])") {
  return fmt::format(R"({{"annotations":[{{"image_id":7,{}}}],"categories":[{}],
                         "images":[{{"id":7,"file_name":"{}","width":80,"height":60}}]}})",
                     annotation, categories, name);
}

std::string voc(std::string_view head = "") {
  return fmt::format(
      "<annotation>{}<object><name>car</name><bndbox><xmin>8</xmin><ymin>6</ymin>"
      "<xmax>40</xmax><ymax>30</ymax></bndbox></object></annotation>",
      head);
}

TEST_F(Reading, YoloRowsReadTheSameHoweverTheyAreSaved) {
  image("a.jpg");
  file("classes.txt", "car");
  for (const char* row :
       {"0\t0.3\t0.3\t0.4\t0.4\r", "0,0.3,0.3,0.4,0.4", "0, 0.3, 0.3, 0.4, 0.4", "0;0,3;0,3;0,4;0,4",
        "0 0,3 0,3 0,4 0,4", "\xEF\xBB\xBF# boxes\r\n\r\n 0.0 3e-1 .3 +0.4 0.4 0.97\r\n\x1A"}) {
    file("a.txt", row);
    EXPECT_THAT(read(), ElementsAre(kCar)) << row;
  }
}

TEST_F(Reading, BrokenYoloRowsAreRefusedByLine) {
  image("a.jpg");
  for (const auto& [row, cause] :
       std::map<std::string, std::string>{{"\r\n0 0.3 0.3 0.4", "a.txt:2: a row needs"},
                                          {"0 nan 0.3 0.4 0.4", "a.txt:1: `nan` is not"},
                                          {"-1 0.3 0.3 0.4 0.4", "class -1"},
                                          {"\xFF\xFE\x30\x00"s, "a.txt is not UTF-8"},
                                          {"0 0.5 0.1 0.7 0.5 0.5 0.7 0.3 0.3", "oriented"}}) {
    file("a.txt", row);
    expect_refusal(cause);
  }
}

TEST_F(Reading, FaultsAreMendedAndNamed) {
  file("data.yaml", "Train: Images\\Train\rval: valid/images\r\nnames: [car]");
  image("images/train/a.jpg");
  image("images/train/b.jpg");
  file("images/train/c.jpg", "<html>");
  file("labels/train/A.TXT", "0 .3 .3 .4 .4\n0 .3 .3 .4 .4\n0 .5 .5 0 .1\n0 1 .5 .5 .5\n0 1.5 .5 .1 .1");
  file("labels/train/d.txt", kRow);
  EXPECT_THAT(read(), ElementsAre(kCar, "train a.jpg car 60 15 20 30", "train b.jpg"));
  EXPECT_THAT(problems(),
              UnorderedElementsAre("repeated_box A.TXT:2", "empty_box A.TXT:3", "overhanging_box A.TXT:4",
                                   "empty_box A.TXT:5", "missing_labels b.jpg:0", "broken_image c.jpg:0",
                                   "missing_image d.txt:0", "missing_split data.yaml:0"));
  EXPECT_THAT([&] { read_dataset(folder.path(), progress); }, FailsNaming("c.jpg is not a JPEG"));
}

TEST_F(Reading, ListsFromAnotherMachineKeepToTheirSplit) {
  file("data.yaml",
       "path: /elsewhere/roads\ntrain: train.txt\nval: [val.txt]\nkpt_shape: [1, 2]\nnames: [car]");
  file("train.txt", "C:\\roads\\images\\train\\A.JPG\r\n");
  file("val.txt", "/elsewhere/roads/images/val/a.jpg\n");
  image("images/train/a.jpg");
  file("labels/train/a.txt", "0 0.3 0.3 0.4 0.4 0.9 0.9");
  EXPECT_THAT(read(), ElementsAre(kCar));
  EXPECT_THAT(problems(), ElementsAre("missing_image val.txt:0"));
}

TEST_F(Reading, FramesComeInOrderAndStraysAreSkipped) {
  for (const std::string name : {"f10", "f9", "f100", ".hidden", "__MACOSX/f9", "run/f1"}) {
    image(name + ".png");
    file(name + ".txt", "");
  }
  file("run/.blindspot", "");
  file("f9.txt", kRow);
  fs::create_directory_symlink(folder.path(), folder / "loop");
  EXPECT_THAT(read(), ElementsAre("train f9.png 0 8 6 32 24", "train f10.png", "train f100.png"));
  EXPECT_THAT(list_images(folder.path()),
              ElementsAre(folder / "f9.png", folder / "f10.png", folder / "f100.png"));
}

TEST_F(Reading, CocoFilesMayNumberTheirClassesDifferently) {
  file("annotations/instances_train2017.json",
       coco("a.jpg", R"({"id":1,"name":"car"},{"id":2,"name":"bus"})"));
  file("annotations/instances_val2017.json", coco("D:\\\\old\\\\caf\\u00e9.jpg", R"({"id":"1","name":"bus"})",
                                                  R"("category_id":1.0,"segmentation":[[1,2,9,2,9,7]])"));
  image("train2017/a.jpg");
  image("val2017/a.jpg");
  image("val2017/cafe\u0301.jpg");
  EXPECT_THAT(read(), ElementsAre(kCar, "val cafe\u0301.jpg bus 1 2 8 5"));
  EXPECT_THAT(problems(), ElementsAre("unlisted_image a.jpg:0"));
}

TEST_F(Reading, CocoAsStatedChangesNothing) {
  file(
      "val.json",
      coco(
          "a.jpg", R"({"id":4,"name":"car"})",
          R"("category_id":4,"bbox":[-0.1,6,99.3,0],"area":7.5,"iscrowd":1,"segmentation":[[1,2,9,2,9,7]])"));
  const Dataset dataset = read_dataset(folder / "val.json", progress, {.as_stated = true});
  ASSERT_EQ(dataset.train.size(), 1);
  EXPECT_EQ(dataset.train[0].id, 7);
  EXPECT_EQ(dataset.classes[0].id, 4);
  EXPECT_THAT(dataset.train[0].objects,
              ElementsAre(Object{.box = {-0.1, 6, 99.3, 0}, .ignore = true, .area = 7.5}));
}

TEST_F(Reading, BrokenOrAmbiguousCocoIsRefused) {
  image("one/a.jpg");
  file("labels.json", coco("a.jpg", R"({"id":2,"name":"car"})"));
  expect_refusal("category 1");
  file("labels.json", coco("a.jpg", R"({"id":1,"name":"car"})", R"("category_id":1,"bbox":[8,6,32,24,0.5])"));
  expect_refusal("oriented");
  file("labels.json", coco("a.jpg"));
  EXPECT_THAT(read(), ElementsAre(kCar));
  image("two/a.jpg");
  expect_refusal("could be");
}

TEST_F(Reading, VocFindsImagesByTheLabelFilesName) {
  image("JPEGImages/a.jpg");
  image("JPEGImages/b c.png", 160, 120);
  image("SegmentationClass/b c.png");
  file("Annotations/a.xml", voc("<filename>b c.png</filename>"));
  file("Annotations/b c.xml", voc("<Size><width>80</width><height>60</height></Size>"));
  file("Annotations/gone.xml", voc("<filename>a.jpg</filename>"));
  file("ImageSets/Main/trainval.txt", "a  1\nb c\ngone\n");
  file("ImageSets/Main/val.txt", "b c\n");
  EXPECT_THAT(read(), ElementsAre(kCar, "val b c.png car 16 12 64 48"));
  EXPECT_THAT(problems(), UnorderedElementsAre("wrong_size b c.xml:0", "missing_image gone.xml:0"));
  file("Annotations/a.xml", "<annotation>\n<object>");
  expect_refusal("a.xml:2: broken XML");
}

TEST_F(Reading, CvatKeepsSubsetsAndAttributes) {
  image("images/a.jpg");
  image("images/b.jpg");
  file("annotations.xml",
       R"(<annotations><meta><task><labels><label><name>van</name></label></labels></task></meta>
    <image name="a.jpg" width="80" height="60"><box label="car" xtl="8" ytl="6" xbr="40" ybr="30">
      <attribute name="colour">red</attribute></box><polyline label="car" points="1,1;2,2"/></image>
    <image name="b.jpg" subset="Validation"><polygon label="van" points="1,2;9,2;9,7"/></image></annotations>)");
  EXPECT_THAT(read(), ElementsAre(kCar, "val b.jpg van 1 2 8 5"));
  EXPECT_THAT(found.dataset.class_names(), ElementsAre("van", "car"));
  EXPECT_THAT(found.dataset.train[0].objects[0].attributes, ElementsAre(Pair("colour", "red")));
  EXPECT_THAT(problems(), ElementsAre("other_shape annotations.xml:3"));
  EXPECT_THAT(read("annotations.xml"), ElementsAre(kCar, "val b.jpg van 1 2 8 5"));
}

TEST_F(Reading, TagsReadTheSameFromASpreadsheet) {
  image("a.jpg");
  file("a.txt", kRow);
  for (const char* table :
       {"file,light\na.jpg,\"dim, \"\"odd\"\"\"\nabsent.jpg,day\n",
        "\xEF\xBB\xBFMy tags;\r\n;\r\nLight;File;\r\n dim, \"odd\" ;C:\\photos\\A.JPG;\r\n;;\r\n"}) {
    file("tags.csv", table);
    read();
    EXPECT_THAT(found.dataset.train[0].tags, ElementsAre(Pair("light", "dim, \"odd\"")));
  }
  file("tags.csv", "file,light\na.jpg,day\na.jpg,night");
  expect_refusal("two values of light");
  file("tags.csv", "a.jpg,day");
  expect_refusal("column `file`");
}

TEST(Csv, FormulasStayText) {
  const std::vector<std::string> cells{"=1+1", "-3.5", "@x,y", "say \"hi\"", ""};
  EXPECT_EQ(csv_row(cells), "'=1+1,-3.5,\"'@x,y\",\"say \"\"hi\"\"\",\n");
  EXPECT_THAT(parse_csv(csv_row(cells), ','), ElementsAre(cells));
}

TEST_F(Reading, InputPastALimitIsRefused) {
  file("huge.png", "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0"s);
  EXPECT_THAT([&] { read_image(folder / "huge.png"); }, FailsNaming("65536 x 65536 pixels; the limit"));
  file("data.yaml", "names: " + std::string(5000, '['));
  expect_refusal("nested too deeply");
  file("data.yaml", "a: &a [x, x]\nb: &b [*a, *a]\nnames: [*b, *b]");
  expect_refusal("expected a name");
  file("data.yaml", fmt::format("a: &a {}\nnames: [*a, *a]", std::string(2000, 'x')));
  expect_refusal("over 1000 bytes");
  file("data.yaml", "names: {4000000000: car}");
  expect_refusal("class number");
  fs::resize_file(folder / "data.yaml", 2 << 20);
  expect_refusal("the limit");
}

TEST_F(Reading, WhatIsNoDatasetIsNamed) {
  expect_refusal("absent.yaml", "absent.yaml");
  expect_refusal("holds no images");
  file("one/data.yaml", "names: [car]");
  expect_refusal("no `train`");
  file("two/data.yaml", "names: [car]");
  expect_refusal("several datasets");
}

}  // namespace
}  // namespace blindspot
