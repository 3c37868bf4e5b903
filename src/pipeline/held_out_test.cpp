#include "pipeline/grow_test.h"

namespace blindspot::fakes {
namespace {

TEST_F(Grow, NoHeldOutPixelReachesTraining) {
  // As often happens, held-out images have found their way into the training folder too.
  for (Sample leak : {data.val[0], data.test[0]}) {
    fs::copy(leak.image, folder / "train" / leak.name);
    leak.image = folder / "train" / leak.name;
    data.train.push_back(leak);
  }
  options.controls = Controls::all;
  options.selection = Selection::loss;
  options.wanted = {Condition::crowded, Condition::hidden, Condition::far};
  options.outpaint_share = 0.5;
  run();

  const auto held_out_pixels = [](const Sample& sample) {
    std::vector<cv::Mat> planes;
    cv::split(read_image(sample.image), planes);
    return cv::countNonZero(cv::min(planes[0], planes[2]) - planes[1] > 80);
  };
  ASSERT_GT(held_out_pixels(data.val[1]), 0);
  ASSERT_EQ(models.jobs.size(), 5);  // With one class, repeat_factor is real_only.
  for (const auto& job : models.jobs) {
    for (const Sample& sample : job.samples)
      EXPECT_EQ(held_out_pixels(sample), 0) << job.name << ' ' << sample.name;
  }
}

TEST_F(Grow, FootageShowsWhatIsLackingAndHasAnArmOfItsOwn) {
  std::erase_if(data.val, [i = 0](const Sample&) mutable { return i++ % 2; });  // Leaves no dark image.
  for (int i = 0; i < 8; ++i) draw("footage", i, cv::Scalar::all(0.4));
  fs::copy(data.test[1].image, folder / "footage/leak.png");
  options.unlabelled = folder / "footage";
  const Summary summary = run();

  EXPECT_THAT(summary.notes, testing::Contains(testing::HasSubstr("duplicate in val or test: leak.png")));
  EXPECT_GE(summary.rounds.at(0).conditions.at("night"), 8);
  ASSERT_EQ(models.jobs.back().name, "unlabelled");
  for (const auto& job : models.jobs) {
    std::set<std::string> used;
    for (const Sample& sample : job.samples) {
      if (sample.image.parent_path() != *options.unlabelled) continue;
      used.insert(sample.name);
      EXPECT_EQ(sample.objects.size(), 2);  // Which only grown can see.
    }
    EXPECT_EQ(used.size(), job.name == "unlabelled" ? 8 : 0) << job.name;
  }
  EXPECT_EQ(summary.arm("unlabelled")->steps, summary.arm("real_only")->steps);
}

TEST_F(Grow, TestLabelsChangeNoDecision) {
  options.rounds = 2;
  const Summary first = run();
  const std::string training = all_training();
  const std::string detector = read_file(options.out / "detector.safetensors");

  // Now test says that grown is the worse one: it has no labels where only grown finds objects.
  for (std::size_t i = 1; i < data.test.size(); i += 2) data.test[i].objects.clear();
  models.jobs.clear();
  options.out = folder / "second";
  const Summary second = run();
  ASSERT_LT(second.gain.overall.value, 0);
  EXPECT_EQ(all_training(), training);
  EXPECT_EQ(second.handed_back, first.handed_back);
  EXPECT_EQ(read_file(options.out / "detector.safetensors"), detector);
}

TEST_F(Grow, AnUnlabelledTestSplitCountsAsMissing) {
  for (Sample& sample : data.test) sample.objects.clear();
  const Summary summary = run();
  EXPECT_GT(summary.test.objects, 0);
  EXPECT_THAT(summary.notes, testing::Contains(testing::HasSubstr("has no labels")));
}

TEST_F(Grow, NeverHandsBackWhatValidationRatesLower) {
  models.grown_threshold = kSeesNothing;
  const Summary summary = run();
  EXPECT_GE(summary.arm(summary.handed_back)->validation_ap, summary.arm("real_only")->validation_ap);
  EXPECT_EQ(std::stoi(read_file(options.out / "detector.safetensors")), kSeesDayOnly);
  EXPECT_LT(summary.gain.overall.high, 0);
}

}  // namespace
}  // namespace blindspot::fakes
