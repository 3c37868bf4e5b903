#include "dataset/io.h"
#include "pipeline/grow.h"
#include "pipeline/painted_generator.h"
#include "pipeline/painting_test.h"

namespace blindspot {
namespace {

using testing::HasSubstr;

struct TrainingModels : PaintingModels {
  struct Recorder : Trainer {
    explicit Recorder(TrainingModels& models) : models(models) {}
    double seconds_per_step(const TrainJob&, Progress&) override { return 0.5; }
    TrainSummary train(const TrainJob& job, Progress&) override {
      EXPECT_EQ(models.resident, 0);
      models.trained[job.name].assign_range(job.train);
      write_file(job.output, job.name);
      return {job.steps, std::vector<double>(job.steps, 1)};
    }
    TrainingModels& models;
  };
  /// As a server is: it writes, and cannot learn.
  struct Talker : Rephraser {
    std::string fingerprint() const override { return "talker"; }
    Rewrites rewrite(std::span<const RewriteRequest> requests, const AdapterFolder& adapter,
                     const RewriteOptions&, Progress&) const override {
      EXPECT_FALSE(adapter);
      return {std::vector(requests.size(), std::vector<std::string>{"In the server's words."}),
              requests.size()};
    }
    TuneSummary warm_up(std::span<const RewriteRequest>, const AdapterFolder&, const fs::path&,
                        const TuneOptions&, Progress&) const override {
      throw Error("cannot be tuned");
    }
    TuneSummary tune(std::span<const PreferencePair>, const AdapterFolder&, const fs::path&,
                     const TuneOptions&, Progress&) const override {
      throw Error("cannot be tuned");
    }
  };

  std::unique_ptr<Trainer> trainer() override { return std::make_unique<Recorder>(*this); }
  std::unique_ptr<Rephraser> rephraser(const RephraserOptions&, Progress&) override {
    return std::make_unique<Talker>();
  }

  std::map<std::string, std::vector<Sample>> trained;
};

class PaintedGrow : public testing::Test {
 protected:
  void SetUp() override {
    for (const std::string_view split : kSplits) {
      for (int i = 0; i < 12; ++i) {
        const std::uint64_t seed = derive_seed(0, split, i);
        data.split(split).push_back(draw_blobs(folder / split / fmt::format("{:x}.png", seed), seed));
      }
    }
    options.painting.painter.model = "painter";
    options.painting.size = 128;
  }

  Summary run() { return grow(data, options, models, progress); }
  std::vector<Sample> synthetic() {
    std::vector<Sample> samples = models.trained.at("grown");
    std::erase_if(samples, [](const Sample& sample) { return !sample.name.starts_with("synthetic"); });
    return samples;
  }
  /// Whether each box is on a blob or not, as its flag says.
  static void expect_true_labels(const Sample& sample) {
    const cv::Mat pixels = read_image(sample.image);
    for (const Object& object : sample.objects) {
      const Box& box = object.box;
      EXPECT_EQ(cv::mean(pixels(cv::Rect(box.x, box.y, box.width, box.height)))[0] > 200, !object.ignore);
    }
  }

  TempFolder folder;
  Dataset data{.classes = {{"blob"}}};
  GrowOptions options{.out = folder / "run", .steps = 10, .count = 30, .strategy = Strategy::manual};
  TrainingModels models;
  Progress progress;
};

TEST_F(PaintedGrow, AnEditKeepsOnlyWhatIsFoundAgain) {
  models.spoil = [](cv::Mat& pixels, std::uint64_t seed) {
    pixels.colRange(0, seed % 3 * 64) = cv::Scalar();
  };
  const Summary summary = run();
  EXPECT_GT(summary.rounds[0].rejected, 5);
  std::set<int> ignored;
  for (const Sample& sample : synthetic()) {
    ASSERT_EQ(sample.objects.size(), 2);
    ignored.insert(std::ranges::count(sample.objects, true, &Object::ignore));
    expect_true_labels(sample);
  }
  EXPECT_THAT(ignored, testing::ElementsAre(0, 1));
  EXPECT_EQ(fingerprint(models.trained.at("labeller")), fingerprint(models.trained.at("baseline")));
  EXPECT_THAT(read_file(options.out / "dataset/manifest.csv"), HasSubstr("blob painter"));
}

TEST_F(PaintedGrow, PaintsFromTextWithALabellerThatIsGiven) {
  options.painting.from = PaintFrom::text;
  options.painting.labeller.model = "org/labeller";
  options.domain = "a dark table";
  run();
  EXPECT_FALSE(models.trained.contains("labeller"));
  EXPECT_TRUE(models.requests.back().image.empty());
  EXPECT_THAT(models.requests.back().prompt, HasSubstr("a dark table: 2 blobs"));
  ASSERT_EQ(synthetic().size(), 30);
  for (const Sample& sample : synthetic()) {
    EXPECT_EQ(sample.objects.size(), 2);
    expect_true_labels(sample);
  }
}

TEST_F(PaintedGrow, PaintsNothingTwiceAfterAFailureOrForAnotherLabeller) {
  models.fails_after = 20;
  EXPECT_THAT([&] { run(); }, FailsNaming("the painter broke"));
  models.fails_after.reset();
  const std::size_t made = run().rounds[0].made;
  const std::size_t timed = 1 + options.painting.painter.batch;
  EXPECT_EQ(models.requests.size(), timed + made);
  options.painting.labeller.model = "org/labeller";
  run();
  EXPECT_EQ(models.requests.size(), 2 * timed + made);
}

TEST_F(PaintedGrow, SaysWhenARunWouldTakeDays) {
  Plan plan{.steps = 600, .made = 1040, .kept = 800, .seconds_per_painting = 1};
  EXPECT_THAT(describe(plan, data, options), testing::Each(testing::Not(HasSubstr("days"))));
  plan.seconds_per_painting = 270;
  EXPECT_THAT(describe(plan, data, options).back(), HasSubstr("would take 3.3 days"));
}

TEST_F(PaintedGrow, PreviewsWithoutTrainingAndThenRunsInTheSameFolder) {
  EXPECT_FALSE(read_image(preview(data, options, &models, progress)).empty());
  EXPECT_EQ(models.requests.size(), 12);
  EXPECT_TRUE(models.trained.empty());
  EXPECT_EQ(run().rounds[0].kept, 30);
  options.wanted = {Condition::far};
  EXPECT_THAT([&] { run(); }, FailsNaming("--paint-from text"));
}

TEST_F(PaintedGrow, AServerRewordsPromptsAndIsNotTuned) {
  options.strategy = Strategy::automatic;
  options.rephraser = "http://127.0.0.1:8080";
  EXPECT_FALSE(run().extra.contains("lessons"));
  EXPECT_THAT(models.requests.back().prompt, testing::StartsWith("In the server's words."));
  EXPECT_EQ(models.trained.at("baseline").size(), data.train.size());
}

}  // namespace
}  // namespace blindspot
