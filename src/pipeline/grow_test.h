#pragma once

#include "core/hash.h"
#include "dataset/io.h"
#include "pipeline/fake_models_test.h"
#include "pipeline/grow.h"
#include "pipeline/run.h"

namespace blindspot::fakes {

/// Training images are grey and bright. Held-out ones have no green at all, and every other one is dark.
class Grow : public testing::Test {
 protected:
  void SetUp() override {
    data.classes = {{"blob"}};
    for (int i = 0; i < 12; ++i) data.train.push_back(draw("train", i, {1, 1, 1}));
    for (int i = 0; i < 24; ++i) data.val.push_back(draw("val", i, cv::Scalar(1, 0, 1) * (i % 2 ? 0.4 : 1)));
    for (int i = 0; i < 12; ++i)
      data.test.push_back(draw("test", i, cv::Scalar(1, 0, 1) * (i % 2 ? 0.4 : 1)));
    options.training.recipe.recolour = false;
  }

  Sample draw(const std::string& split, int index, const cv::Scalar& light) const {
    Random random(derive_seed(0, split, index));
    cv::Mat pixels(6, 8, CV_8U);
    cv::RNG(random.bits()).fill(pixels, cv::RNG::UNIFORM, 5, 45);
    cv::resize(pixels, pixels, {128, 96});
    Sample sample{.name = fmt::format("{}_{:x}.png", split, random.bits()), .width = 128, .height = 96};
    for (const int left : {4, 68}) {
      const cv::Rect box(left + random.index(30), 4 + random.index(60), 20, 20);
      pixels(box) = 230;
      sample.objects.push_back({0, Box(box.x, box.y, box.width, box.height)});
    }
    cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
    cv::multiply(pixels, light, pixels);
    write_image(sample.image = folder / split / sample.name, pixels);
    return sample;
  }

  Summary run() { return grow(data, options, models, progress); }

  /// Everything that was trained on, to the byte.
  std::string all_training() const {
    std::string seen;
    for (const auto& job : models.jobs) {
      seen += fmt::format("{} {} {}\n", job.name, job.steps, fingerprint(job.samples));
      for (const Sample& sample : job.samples) seen += digest(read_file(sample.image));
    }
    return seen;
  }

  TempFolder folder;
  Dataset data;
  GrowOptions options{.out = folder / "run", .steps = 10, .count = 24, .strategy = Strategy::manual};
  FakeModels models;
  Progress progress;
};

}  // namespace blindspot::fakes
