#include "render/renderer.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "render/layout.h"
#include "render/light.h"
#include "render/visibility.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::Contains;
using testing::Not;

bool same(const cv::Mat& a, const cv::Mat& b) {
  return cv::norm(a, b, cv::NORM_INF) == 0;
}

cv::Mat red_pixels(const cv::Mat& pixels) {
  cv::Mat mask;
  cv::inRange(pixels, cv::Scalar(0, 0, 140), cv::Scalar(75, 75, 255), mask);
  return mask;
}

/// Grey pictures, each with one red marker for an object: a rectangle, or a diamond with its polygon.
class Rendering : public testing::Test {
 protected:
  Rendering() {
    Random random(3);
    for (int i = 0; i < 8; ++i) {
      const cv::Rect box{20 + static_cast<int>(random.index(100)), 20 + static_cast<int>(random.index(60)),
                         30, 24};
      Object object{.box = Box{0, 0, 30, 24}.moved(box.x, box.y)};
      cv::Mat3b pixels(128, 176, cv::Vec3b::all(110));
      for (int y = 0; y < box.height; ++y) {
        for (int x = 0; x < box.width; ++x) {
          if (i % 2 == 0 || std::abs(x - 14.5) / 15 + std::abs(y - 11.5) / 12 <= 1.02)
            pixels(box.y + y, box.x + x) = {20, 20, 220};
        }
      }
      const Box& b = object.box;
      if (i % 2)
        object.polygons = {{{b.centre_x(), b.y},
                            {b.right(), b.centre_y()},
                            {b.centre_x(), b.bottom()},
                            {b.x, b.centre_y()}}};
      const std::string name = fmt::format("{}.png", i);
      write_image(folder_ / name, pixels);
      train_.push_back(
          {.image = folder_ / name, .name = name, .width = 176, .height = 128, .objects = {object}});
    }
  }

  Renderer renderer(const std::string& class_name = "thing", const RenderOptions& options = {}) const {
    return {train_, {class_name}, options};
  }
  const Sample& source(int i) const { return train_[i % train_.size()]; }

  TempFolder folder_;
  std::vector<Sample> train_;
};

TEST_F(Rendering, BoxesFollowTheMarker) {
  const Renderer render = renderer();
  for (const char* prompt : {"", "far", "close", "fisheye", "far, heavy fisheye", "very close, fisheye"}) {
    for (int seed = 0; seed < 24; ++seed) {
      const Picture made = render.generate(source(seed), prompt, seed).picture;
      ASSERT_EQ(made.objects.size(), 1);
      const cv::Rect found = cv::boundingRect(red_pixels(made.pixels));
      const Box& box = made.objects[0].box;
      const double slack =
          source(seed).objects[0].polygons.empty() ? 1.1 : 2.2;  // A diamond's tips blur away.
      EXPECT_THAT((std::array{box.x - found.x, box.y - found.y, box.right() - found.br().x,
                              box.bottom() - found.br().y}),
                  testing::Each(testing::DoubleNear(0, slack)))
          << prompt << ' ' << seed;
    }
  }
}

TEST_F(Rendering, PastedObjectsAreLabelledWhereAsked) {
  const Renderer render = renderer();
  for (int seed = 0; seed < 16; ++seed) {
    const Generated made = render.generate(source(seed), "two more things on the left, not hidden", seed);
    ASSERT_EQ(made.picture.objects.size(), 3) << seed;
    cv::Mat unlabelled = red_pixels(made.picture.pixels);
    for (const Object& object : made.picture.objects) {
      const cv::Rect area = pixels_of(object.box, unlabelled.size());
      const cv::Rect found = cv::boundingRect(red_pixels(made.picture.pixels(area)));
      EXPECT_LE(area.width - found.width, 4);
      EXPECT_LE(area.height - found.height, 4);
      unlabelled(area) = 0;
    }
    EXPECT_EQ(cv::countNonZero(unlabelled), 0) << seed;
    EXPECT_LT(made.picture.objects.back().box.centre_x(), 88) << seed;
  }
}

TEST_F(Rendering, DonorsAreWholeTrainingObjectsAndAreNamed) {
  train_.resize(3);
  train_[0].objects[0].box.x = 0;
  train_[1].objects.push_back(train_[1].objects[0]);
  EXPECT_THAT(renderer().generate(source(0), "four more things", 1).donors, testing::ElementsAre("2.png"));
  EXPECT_EQ(Renderer({}, {"thing"}).generate(source(0), "crowded, more things", 1).picture.objects.size(), 1);
}

TEST_F(Rendering, ASceneShrinksToTakeAnotherLargeObject) {
  for (Sample& sample : train_) sample.objects = {{.box = {20, 15, 130, 100}}};
  const Renderer shrinking = renderer(), fixed = renderer("thing", {.forbidden = {Condition::far}});
  const auto successes = [&](const Renderer& with) {
    return std::ranges::count_if(std::views::iota(0, 100), [&](int seed) {
      return with.generate(source(seed % 8), "another thing", seed).picture.objects.size() == 2;
    });
  };
  EXPECT_GE(successes(shrinking), 90);
  EXPECT_EQ(successes(fixed), 0);
}

TEST_F(Rendering, EachConditionActsUnlessForbiddenOrNegated) {
  const cv::Mat original = read_image(source(0).image);
  for (const Condition condition : kConditions) {
    const std::string name(to_string(condition));
    const Renderer free = renderer("car", {.mirror = false});
    const Renderer strict = renderer("car", {.forbidden = {condition}, .mirror = false});
    EXPECT_FALSE(same(free.generate(source(0), name, 1).picture.pixels, original)) << name;
    EXPECT_TRUE(same(free.generate(source(0), "no " + name, 1).picture.pixels, original)) << name;
    EXPECT_TRUE(same(strict.generate(source(0), name, 1).picture.pixels, original)) << name;
    EXPECT_THAT(strict.suitable_conditions(), Not(Contains(condition)));
    EXPECT_NE(strict.fingerprint(), free.fingerprint());
  }
}

TEST_F(Rendering, MirrorsOnlyIfAllowed) {
  std::array<int, 2> mirrored{};
  for (const bool allowed : {false, true}) {
    for (int seed = 0; seed < 12; ++seed) {
      mirrored[allowed] +=
          renderer("thing", {.mirror = allowed}).generate(source(0), "", seed).picture.objects !=
          source(0).objects;
    }
  }
  EXPECT_EQ(mirrored[false], 0);
  EXPECT_GT(mirrored[true], 0);
}

TEST_F(Rendering, WithoutRecolouringGreyStaysGrey) {
  write_image(source(0).image, cv::Mat3b(128, 176, cv::Vec3b::all(110)));
  const Renderer render = renderer("person", {.recolour = false});
  for (int seed = 0; seed < 24; ++seed) {
    const char* prompt = std::array{"night, rain, noise", "dusk, glare, tint", "fog, snow"}[seed % 3];
    std::vector<cv::Mat> channels;
    cv::split(render.generate(source(0), prompt, seed).picture.pixels, channels);
    EXPECT_TRUE(same(channels[0], channels[1]) && same(channels[1], channels[2])) << prompt;
  }
}

TEST_F(Rendering, OnlyClassesWithLampsGetThem) {
  const Renderer render(train_, {"pedestrian", "car"});
  std::array<int, 2> lit{};
  for (const int label : {0, 1}) {
    for (int seed = 0; seed < 20; ++seed) {
      Sample sample = source(seed);
      sample.objects[0].label = label;
      const Picture made = render.generate(sample, "night", seed).picture;
      cv::Mat white;
      cv::inRange(made.pixels(pixels_of(grown(made.objects[0].box, -0.15), made.pixels.size())),
                  cv::Scalar::all(190), cv::Scalar::all(255), white);
      lit[label] += cv::countNonZero(white) > 0;
    }
  }
  EXPECT_EQ(lit[0], 0);
  EXPECT_GE(lit[1], 8);
}

TEST_F(Rendering, StrengthWordsMatter) {
  const auto contrast = [&](const char* prompt) {
    const Picture made = renderer().generate(source(0), prompt, 1).picture;
    const cv::Scalar inside = cv::mean(made.pixels(pixels_of(made.objects[0].box, made.pixels.size())));
    return inside[2] - inside[0];
  };
  EXPECT_GT(contrast("light fog"), contrast("moderate fog"));
  EXPECT_GT(contrast("moderate fog"), contrast("thick fog"));
}

TEST_F(Rendering, IsTheSameOnAnyThreadAndInAnyOrder) {
  const std::string prompt = "rain at night, crowded, hidden, fisheye";
  const Renderer shared_renderer = renderer("car");
  std::vector<Generated> made(8);
  parallel_for(made.size(), [&](std::size_t i) { made[i] = shared_renderer.generate(source(0), prompt, i); });
  for (std::size_t i = 0; i < made.size(); ++i) {
    const Picture again = renderer("car").generate(source(0), prompt, i).picture;
    EXPECT_TRUE(same(again.pixels, made[i].picture.pixels));
    EXPECT_EQ(again.objects, made[i].picture.objects);
  }
  EXPECT_FALSE(same(made[0].picture.pixels, made[1].picture.pixels));
}

TEST_F(Rendering, TakesAnyMixOnOddPicturesAndBoxes) {
  const Renderer render = renderer("car");
  Random random(5);
  for (const cv::Size size : {cv::Size(1, 1), cv::Size(3, 200), cv::Size(300, 2), cv::Size(97, 61)}) {
    const Box whole{0, 0, 1.0 * size.width, 1.0 * size.height};
    const Sample odd{
        .image = folder_ / "odd.png",
        .width = size.width,
        .height = size.height,
        .objects = {
            {.box = whole}, {.box = {0.2, 0.2, 0.3, 0.3}}, {.box = whole.scaled(0.9, 0.1), .ignore = true}}};
    write_image(odd.image, cv::Mat3b(size, cv::Vec3b::all(size.width == 97 ? 0 : 200)));
    for (int seed = 0; seed < 40; ++seed) {
      std::string prompt;
      for (const Condition condition : kConditions)
        prompt += random.chance(0.3) ? fmt::format("{}, ", to_string(condition)) : "";
      Generated made = render.generate(odd, prompt, seed);
      VisibilityGate().judge(made);
      ASSERT_EQ(made.picture.pixels.size(), size);
      for (const Object& object : made.picture.objects) {
        EXPECT_NEAR(intersection(object.box, whole).area(), object.box.area(), 1e-6) << prompt;
      }
    }
  }
}

TEST_F(Rendering, WeatherSuitsOnlyWhatStandsOutdoors) {
  EXPECT_THAT(renderer("truck").suitable_conditions(), Contains(Condition::rain));
  EXPECT_THAT(renderer("RBC").suitable_conditions(),
              testing::AllOf(Not(Contains(Condition::rain)), Contains(Condition::blur)));
}

TEST_F(Rendering, CrowdsAndDistanceDoNotSuitCloseUps) {
  EXPECT_THAT(renderer("truck").suitable_conditions(),
              testing::IsSupersetOf({Condition::crowded, Condition::far}));
  std::vector<Sample> close_ups{source(0)};
  close_ups[0].objects = {{.box = {20, 20, 130, 90}}};
  EXPECT_THAT(Renderer(close_ups, {"truck"}).suitable_conditions(),
              testing::AllOf(Not(Contains(Condition::crowded)), Not(Contains(Condition::far)),
                             Contains(Condition::blur)));
}

TEST(Layouts, FindAHorizonOnlyWhereSizesShowOne) {
  Random random(1);
  Sample road{.width = 1000, .height = 1000};
  Sample slide = road;
  for (int i = 0; i < 500; ++i) {
    const double below = random.uniform(30, 600);
    const double size = 0.2 * below * random.uniform(0.9, 1.1);
    road.objects.push_back(
        {.box = {400 + below * random.uniform(-0.5, 0.5) - size / 2, 300 + below - size, size, size}});
    slide.objects.push_back({.box = {random.uniform(10, 800), random.uniform(10, 800), size, size}});
  }
  EXPECT_NEAR(find_layout({&road, 1}).horizon.value(), 0.3, 0.02);
  EXPECT_NEAR(find_layout({&road, 1}).vanishing_x.value(), 0.4, 0.02);
  EXPECT_FALSE(find_layout({&slide, 1}).horizon);
}

TEST(Tones, AreTakenOverFromAnotherImage) {
  cv::Mat3b real(64, 64), drawn(48, 48);
  cv::RNG random(1);
  random.fill(real, cv::RNG::UNIFORM, cv::Scalar(0, 20, 60), cv::Scalar(40, 80, 200));
  random.fill(drawn, cv::RNG::UNIFORM, 0, 256);
  match_tones(drawn, tones_of(real), 1, true);
  EXPECT_LT(cv::norm(cv::mean(drawn) - cv::mean(real)), 2);
}

}  // namespace
}  // namespace blindspot
