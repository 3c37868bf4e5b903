#include "render/canvas.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "render/collage.h"
#include "render/scene_prompts.h"
#include "render/scenery.h"
#include "testing/support.h"

namespace blindspot {
namespace {

const cv::Scalar kRed(0, 0, 255), kGrey = cv::Scalar::all(120);

/// A red rectangle on grey, with its outline.
Sample photo_of(const fs::path& file, cv::Size size, cv::Rect object) {
  cv::Mat pixels(size, CV_8UC3, kGrey);
  pixels(object) = kRed;
  write_image(file, pixels);
  const Box box(object.x, object.y, object.width, object.height);
  const std::vector<Point> outline{
      {box.x, box.y}, {box.right(), box.y}, {box.right(), box.bottom()}, {box.x, box.bottom()}};
  return {.image = file,
          .name = file.filename(),
          .width = size.width,
          .height = size.height,
          .objects = {{.box = box, .polygons = {outline}}}};
}

cv::Mat1b red_in(const cv::Mat& pixels) {
  std::array<cv::Mat, 3> channels;
  cv::split(pixels, channels.data());
  return channels[2] - channels[1] > 110;
}

void expect_on(const Box& label, const cv::Rect& seen) {
  EXPECT_NEAR(label.x, seen.x, 1);
  EXPECT_NEAR(label.y, seen.y, 1);
  EXPECT_NEAR(label.right(), seen.br().x, 1);
  EXPECT_NEAR(label.bottom(), seen.br().y, 1);
}

struct Kit {
  explicit Kit(std::vector<Sample> photos)
      : samples(std::move(photos)),
        layout(find_layout(samples)),
        donors(samples, 1, 1280, {.min_side = 4, .fine = true}) {}

  Wish wish() const { return {donors.of(0).data()}; }

  std::vector<Sample> samples;
  Domain domain = find_domain({"thing"}, {});
  Layout layout;
  Donors donors;
  Compositor compositor{donors, layout, domain, true, false};
};

TEST(Canvas, HasThePapersGeometry) {
  const cv::Size size = size_on_canvas({1396, 715}, 0.185710389, 512);
  ASSERT_EQ(size, cv::Size(308, 157));
  const Box label = without_buffer({{95, 293}, size}).scaled(1.0 / 512, 1.0 / 512);
  EXPECT_NEAR(label.centre_x(), 0.486328125, 1e-8);
  EXPECT_NEAR(label.centre_y(), 0.7255859375, 1e-8);
  EXPECT_NEAR(label.width, 0.52309783, 1e-8);
  EXPECT_NEAR(label.height, 0.26664402, 1e-8);
}

TEST(Canvas, LabelsAnyShapeToAPixelAndNeverMasksIt) {
  const TempFolder folder;
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const cv::Size shape(random.log_uniform(24, 400), random.log_uniform(24, 400));
    SCOPED_TRACE(fmt::format("{} x {}", shape.width, shape.height));
    const Kit kit({photo_of(folder / "photo.png", shape * 2, {{shape.width / 2, shape.height / 2}, shape})});
    Wish wish = kit.wish();
    wish.size = static_cast<Addition::Size>(random.index(3));
    wish.place = static_cast<Addition::Place>(random.index(6));
    const Canvas canvas = lay_out(kit.compositor, {&wish, 1}, 256, random);
    const Generated made = restore(canvas.layers, cv::Mat(256, 256, CV_8UC3, kGrey));

    const Box label = made.picture.objects.at(0).box;
    EXPECT_TRUE(label.x >= 0 && label.y >= 0 && label.right() <= 256 && label.bottom() <= 256);
    expect_on(label, cv::boundingRect(red_in(canvas.pixels)));
    expect_on(label, cv::boundingRect(red_in(made.picture.pixels)));
    EXPECT_EQ(cv::countNonZero(canvas.mask(pixels_of(label, {256, 256}))), 0);
    EXPECT_GT(cv::mean(canvas.mask)[0], 128);
  }
}

TEST(Canvas, StandsFartherObjectsHigherAndSmaller) {
  const TempFolder folder;
  const Kit kit({photo_of(folder / "photo.png", {200, 160}, {40, 40, 120, 80})});
  Random random(1);
  int pairs = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const Canvas canvas = lay_out(kit.compositor, std::array{kit.wish(), kit.wish()}, 256, random);
    if (canvas.layers.size() < 2) continue;
    ++pairs;
    const Box far = canvas.layers[0].cutout.object.box, near = canvas.layers[1].cutout.object.box;
    EXPECT_LT(far.height, near.height);
    EXPECT_LE(intersection(far, near).area(), 0.2 * far.area());
  }
  EXPECT_GT(pairs, 10);
}

TEST(Collage, ShowsNoObjectButItsLabelledOne) {
  const TempFolder folder;
  for (const cv::Rect object : {cv::Rect(50, 50, 150, 100), cv::Rect(100, 90, 40, 30)}) {
    const Kit kit({photo_of(folder / "photo.png", {256, 192}, object)});
    Random random(1);
    for (int trial = 0; trial < 20; ++trial) {
      const Picture made =
          collage(kit.compositor, kit.samples[0], std::array{kit.wish()}, 256, random).picture;
      expect_on(made.objects.at(0).box, cv::boundingRect(red_in(made.pixels)));
    }
    const Picture empty = collage(kit.compositor, kit.samples[0], {}, 256, random).picture;
    EXPECT_TRUE(empty.objects.empty());
    EXPECT_EQ(cv::countNonZero(red_in(empty.pixels)), 0);
  }
}

TEST(Scenery, ErasesObjectsThatTouchTheEdgesOrSpanThePicture) {
  for (const cv::Rect object : {cv::Rect(0, 0, 30, 30), cv::Rect(40, 20, 24, 44), cv::Rect(0, 20, 64, 10)}) {
    Picture picture{cv::Mat(64, 64, CV_8UC3, kGrey),
                    {{0, Box(object.x, object.y, object.width, object.height)}}};
    picture.pixels(object) = kRed;
    erase_objects(picture);
    EXPECT_LE(cv::norm(picture.pixels, cv::Mat(64, 64, CV_8UC3, kGrey), cv::NORM_INF), 1);
  }
}

TEST(ScenePrompts, KeepEachClassToItsOwnPlaces) {
  const std::vector<std::string> classes{"bus", "sedan"};
  const ScenePrompts prompts({}, classes, find_domain(classes, {}));
  Random random(1);
  std::array<int, 2> downtown{};
  for (int i = 0; i < 200; ++i) downtown[i % 2] += prompts.draw(i % 2, random).prompt.contains("downtown");
  EXPECT_GT(downtown[0], 10);
  EXPECT_EQ(downtown[1], 0);
}

TEST(ScenePrompts, ComeFromTheUsersFile) {
  const TempFolder folder;
  const std::vector<std::string> classes{"Red_Fox"};
  const auto read = [&](std::string_view text) {
    write_file(folder / "prompts.yaml", text);
    Random random(1);
    return ScenePrompts(folder / "prompts.yaml", classes, {}).draw(0, random);
  };
  const ScenePrompt drawn = read(
      "prompt: A {place} {time}\ntimes: at dawn\nnegative: [text, '{class}']\nclasses: {red_fox: {places: "
      "wood}}");
  EXPECT_EQ(drawn.prompt, "A wood at dawn");
  EXPECT_EQ(drawn.negative, "text, Red Fox");
  EXPECT_EQ(drawn.caption, "a Red Fox in a wood at dawn");
  EXPECT_THAT([&] { read("prompt: x\nclasses: {wolf: {places: wood}}"); },
              FailsNaming("`wolf` is not one of the classes"));
  EXPECT_THAT([&] { read("promt: x"); }, FailsNaming("unknown key `promt`"));
}

}  // namespace
}  // namespace blindspot
