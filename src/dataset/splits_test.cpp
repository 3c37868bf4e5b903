#include "dataset/splits.h"

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <set>

#include "core/hash.h"
#include "core/random.h"
#include "dataset/duplicates.h"
#include "dataset/image.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Smooth blotches, unrelated from seed to seed.
cv::Mat scene(int seed) {
  cv::Mat coarse(12, 16, CV_8UC3);
  cv::RNG(derive_seed(seed, "scene")).fill(coarse, cv::RNG::UNIFORM, 20, 220);
  cv::Mat pixels;
  cv::resize(coarse, pixels, {128, 96}, 0, 0, cv::INTER_CUBIC);
  return pixels;
}

cv::Mat with_square(const cv::Mat& background, int x, int y, int side) {
  cv::Mat pixels = background.clone();
  pixels(cv::Rect(x, y, side, side)).setTo(255);
  return pixels;
}

std::vector<std::string> names_of(const std::vector<Sample>& samples) {
  std::vector<std::string> names(samples.size());
  std::ranges::transform(samples, names.begin(), &Sample::name);
  return names;
}

class Splits : public testing::Test {
 protected:
  Sample sample(const std::string& name, const cv::Mat& pixels, int label = 0) const {
    write_image(folder / name, pixels);
    return {.image = folder / name,
            .name = name,
            .width = pixels.cols,
            .height = pixels.rows,
            .objects = {{.label = label, .box = {1, 1, 9, 9}}}};
  }

  void add_photos(std::vector<Sample>& split, const std::string& prefix, int count, int label = 0) {
    for (int i = 0; i < count; ++i)
      split.push_back(sample(fmt::format("{}_{}.jpg", prefix, i), scene(++scenes), label));
  }

  /// A fixed camera, with a square that crosses its view. Frames have their number as their id.
  void add_clip(std::vector<Sample>& split, const std::string& prefix, int count) {
    const cv::Mat background = scene(++scenes);
    for (int i = 0; i < count; ++i) {
      split.push_back(sample(fmt::format("{}-{}.jpg", prefix, i), with_square(background, 2 * i, 40, 16)));
      split.back().id = i;
    }
  }

  std::vector<std::string> prepare(std::uint64_t seed = 0) {
    return prepare_for_training(data, {.seed = seed}, progress);
  }

  TempFolder folder;
  Progress progress;
  Dataset data;
  int scenes = 0;
};

TEST_F(Splits, PhotosNamedByClassGiveEverySplitEveryClass) {
  add_photos(data.train, "bus", 3, 0);
  add_photos(data.train, "car", 27, 1);
  add_photos(data.train, "van", 10, 2);
  const Dataset whole = data;
  std::set<std::vector<std::string>> choices;
  for (const int seed : {0, 1, 2, 0}) {
    data = whole;
    EXPECT_THAT(prepare(seed), ElementsAre(HasSubstr("made a val split"), HasSubstr("made a test split")));
    EXPECT_EQ(data.train.size() + data.val.size() + data.test.size(), 40);
    EXPECT_NEAR(data.val.size(), 6, 1);
    for (const std::string_view split : kSplits) {
      for (const char* name : {"bus", "car", "van"})
        EXPECT_THAT(names_of(data.split(split)), Contains(HasSubstr(name)));
    }
    choices.insert(names_of(data.val));
  }
  EXPECT_EQ(choices.size(), 3);
  EXPECT_EQ(data.val[0].digest, digest(read_file(data.val[0].image)));
}

TEST_F(Splits, OneClipIsCutInTimeWithGaps) {
  add_clip(data.train, "road", 50);
  prepare();
  EXPECT_EQ(data.train.back().id, data.train.size() - 1);
  EXPECT_GT(*data.val.front().id, *data.train.back().id + 1);
  EXPECT_GT(*data.test.front().id, *data.val.back().id + 1);
}

TEST_F(Splits, AClipWhoseEndLacksAClassIsCutIntoRuns) {
  add_clip(data.train, "belt", 54);
  for (Sample& frame : data.train) frame.objects[0].label = *frame.id / 27;
  prepare();
  std::map<std::int64_t, std::string_view> sides;
  for (const std::string_view split : kSplits) {
    EXPECT_EQ(data.split(split).front().objects[0].label, 0);
    EXPECT_EQ(data.split(split).back().objects[0].label, 1);
    for (const Sample& frame : data.split(split)) sides[*frame.id] = split;
  }
  for (const auto& [frame, split] : sides)
    EXPECT_TRUE(!sides.contains(frame + 1) || sides[frame + 1] == split);
}

TEST_F(Splits, ManyClipsStayWhole) {
  for (int clip = 0; clip < 8; ++clip) add_clip(data.train, fmt::format("video{}", clip), 10);
  prepare();
  for (const auto* split : {&data.val, &data.test}) {
    ASSERT_EQ(split->size(), 10);
    EXPECT_EQ(split->front().name.substr(0, 6), split->back().name.substr(0, 6));
  }
}

TEST_F(Splits, CopiesStayOnOneSide) {
  for (int i = 0; i < 14; ++i) {
    cv::Mat turned;
    cv::flip(scene(i), turned, -1);
    data.train.push_back(sample(fmt::format("a{}_jpg.rf.1f.jpg", i), scene(i), i));
    data.train.push_back(sample(fmt::format("a{}_jpg.rf.e2.jpg", i), turned, i));
    data.train.push_back(sample(fmt::format("other{}.png", 14 - i), scene(i), i));
    for (Sample& copy : std::span(data.train).last(3)) copy.id = std::exchange(copy.objects[0].label, 0);
  }
  prepare();
  for (const auto* split : {&data.val, &data.test}) {
    ASSERT_EQ(split->size(), 6);
    for (const Sample& one : *split) EXPECT_EQ(std::ranges::count(*split, one.id, &Sample::id), 3);
  }
}

TEST_F(Splits, LeaksLeaveTrainAndVal) {
  add_photos(data.train, "train", 8);
  add_photos(data.val, "val", 3);
  add_photos(data.test, "test", 3);
  cv::Mat small;
  cv::resize(read_image(data.val[0].image), small, {96, 72}, 0, 0, cv::INTER_AREA);
  data.train.push_back(sample("leak-small.jpg", small));
  data.train.push_back(sample("leak-bright.png", read_image(data.test[0].image) * 1.1));
  data.val.push_back(data.test[1]);
  EXPECT_EQ(prepare().size(), 3);
  EXPECT_THAT(names_of(data.train), Not(Contains(HasSubstr("leak"))));
  EXPECT_THAT((std::array{data.train.size(), data.val.size(), data.test.size()}), ElementsAre(8, 3, 3));
}

TEST_F(Splits, AValThatIsTrainIsMadeAnew) {
  add_photos(data.train, "photo", 20);
  data.val = data.train;
  prepare();
  EXPECT_THAT((std::array{data.train.size(), data.val.size(), data.test.size()}), ElementsAre(14, 3, 3));
}

TEST_F(Splits, TestLabelsDecideNothing) {
  add_photos(data.train, "car", 14, 0);
  add_photos(data.train, "bus", 6, 1);
  add_photos(data.test, "test", 4);
  Dataset other = data;
  for (Sample& one : other.test) one.objects.clear();
  prepare();
  prepare_for_training(other, {}, progress);
  EXPECT_EQ(names_of(data.val), names_of(other.val));
}

TEST_F(Splits, OneBackdropWithSmallObjectsHasNoDuplicates) {
  Random random(1);
  for (int i = 0; i < 45; ++i) {
    const cv::Mat pixels = with_square(scene(0), random.index(120), random.index(90), 4);
    data.split(kSplits[i % 3]).push_back(sample(fmt::format("{}.jpg", i), pixels));
  }
  EXPECT_THAT(prepare(), IsEmpty());
}

TEST_F(Splits, ACopyAmongAFixedCamerasFramesIsFound) {
  add_clip(data.train, "road", 40);
  add_photos(data.val, "val", 1);
  data.test.push_back(sample("again.jpg", read_image(data.train[20].image) * 0.95));
  EXPECT_THAT(prepare(),
              ElementsAre(HasSubstr("1 image out of train for having a duplicate in test: road-20.jpg")));
}

TEST_F(Splits, BlocksAreRunsOfFramesAndSinglePhotos) {
  add_clip(data.test, "clip", 30);
  add_photos(data.test, "photo", 9);
  const std::vector<int> blocks = frame_blocks(data.test, progress);
  for (int i = 0; i < 39; ++i) EXPECT_EQ(blocks[i], i < 30 ? i / 10 : i - 27);

  add_photos(data.train, "train", 2);
  add_photos(data.val, "val", 1);
  prepare();
  for (const Sample& sample : data.test) fs::remove(sample.image);
  EXPECT_EQ(frame_blocks(data.test, progress), blocks);
  EXPECT_THAT(frame_blocks(std::span(data.test).last(2), progress), ElementsAre(0, 1));
}

TEST_F(Splits, WhatCannotBeTrainedOnIsNamed) {
  EXPECT_THAT([&] { prepare(); }, FailsNaming("no labelled image"));
  add_photos(data.train, "photo", 2);
  EXPECT_THAT([&] { prepare(); }, FailsNaming("too few"));
  const std::string bytes = read_file(data.train[1].image);
  write_file(data.train[1].image, bytes.substr(0, bytes.size() - 200));
  EXPECT_THAT([&] { prepare(); }, FailsNaming("photo_1.jpg is cut short"));
}

TEST(Duplicates, SecondShotsAreFoundAmongThousands) {
  constexpr std::size_t kPairs = 1000;
  std::vector<Fingerprint> prints(2 * kPairs);
  Random random(2);
  for (std::size_t i = 0; i < prints.size(); ++i) {
    prints[i].digest = std::to_string(i);
    double energy = 0;
    for (std::size_t at = 0; at < prints[i].detail.size(); ++at) {
      // The second thousand have a correlation of 0.95 with the first.
      prints[i].detail[at] =
          i < kPairs ? random.uniform(-90, 90) : prints[i - kPairs].detail[at] + random.uniform(-30, 30);
      energy += prints[i].detail[at] * prints[i].detail[at];
    }
    prints[i].detail_norm = std::sqrt(energy);
  }
  Progress progress;
  const std::vector<std::size_t> firsts =
      find_duplicates(std::vector<const Sample*>(prints.size()), prints, progress);
  for (std::size_t i = 0; i < prints.size(); ++i) EXPECT_EQ(firsts[i], i % kPairs);
}

}  // namespace
}  // namespace blindspot
