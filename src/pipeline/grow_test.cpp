#include "pipeline/grow.h"

#include <opencv2/imgproc.hpp>

#include "core/hash.h"
#include "core/random.h"
#include "dataset/io.h"
#include "pipeline/review.h"
#include "pipeline/run.h"
#include "roles/no_models_test.h"
#include "testing/support.h"

namespace blindspot {
namespace {

/// Finds whatever is brighter than a threshold.
class BlobDetector : public Detector {
 public:
  explicit BlobDetector(int threshold) : threshold_(threshold) {}
  const std::vector<std::string>& classes() const override { return classes_; }
  int input_size() const override { return 128; }

  Predictions detect(std::span<const Picture> pictures, double /*min_score*/) override {
    Predictions predictions;
    for (const Picture& picture : pictures) {
      cv::Mat blue;
      cv::extractChannel(picture.pixels, blue, 0);
      std::vector<std::vector<cv::Point>> outlines;
      cv::findContours(blue > threshold_, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
      auto& found = predictions.emplace_back();
      for (const auto& outline : outlines) {
        const cv::Rect box = cv::boundingRect(outline);
        found.emplace_back(0, Box(box.x, box.y, box.width, box.height), box.area() / 1e4);
      }
    }
    return predictions;
  }
  std::vector<double> losses(std::span<const Picture> pictures) override {
    std::vector<double> losses;
    for (const Picture& picture : pictures) losses.push_back(100 / cv::mean(picture.pixels)[0]);
    return losses;
  }

 private:
  int threshold_;
  std::vector<std::string> classes_{"blob"};
};

constexpr int kSeesDayOnly = 150, kSeesAll = 60, kSeesNothing = 255;

/// Says "Light" or "Heavy" by turns, and after tuning, whichever was chosen more.
class TwoWordRephraser : public Rephraser {
 public:
  std::string fingerprint() const override { return "two words"; }
  Rewrites rewrite(std::span<const RewriteRequest> requests, const AdapterFolder& adapter,
                   const RewriteOptions& options, Progress&) const override {
    const std::string favourite = read_file(adapter.value() / "favourite");
    Rewrites rewrites{.drawn = requests.size() * options.count};
    for (const RewriteRequest& request : requests) {
      auto& prompts = rewrites.prompts.emplace_back();
      for (int i = 0; i < options.count; ++i) {
        prompts.push_back((!favourite.empty()       ? favourite
                           : (request.seed + i) % 2 ? "Light "
                                                    : "Heavy ") +
                          request.condition);
      }
    }
    return rewrites;
  }
  TuneSummary warm_up(std::span<const RewriteRequest>, const AdapterFolder&, const fs::path& out,
                      const TuneOptions&, Progress&) const override {
    write_file(out / "favourite", "");
    return {};
  }
  TuneSummary tune(std::span<const PreferencePair> pairs, const AdapterFolder&, const fs::path& out,
                   const TuneOptions&, Progress&) const override {
    const auto heavy =
        std::ranges::count_if(pairs, [](const auto& pair) { return pair.chosen.starts_with("Heavy"); });
    write_file(out / "favourite", 2 * heavy > std::ssize(pairs) ? "Heavy " : "Light ");
    return {};
  }
};

/// Places an image by its mean colour.
struct ColourEmbedder : ImageEmbedder {
  cv::Mat embed(std::span<const cv::Mat> images) override {
    cv::Mat rows;
    for (const cv::Mat& image : images)
      rows.push_back(cv::Mat(cv::normalize(cv::Vec4f(cv::mean(image) + cv::Scalar(0, 0, 0, 50))).t()));
    return rows;
  }
};

/// Stands in for libtorch, and keeps every job that it is given.
struct FakeModels : NoModels {
  struct Job {
    std::string name;
    int steps;
    std::vector<Sample> samples;
  };
  struct FakeTrainer : Trainer {
    explicit FakeTrainer(FakeModels& owner) : owner(owner) {}
    double seconds_per_step(const TrainJob&, Progress&) override { return 0.5; }
    TrainSummary train(const TrainJob& job, Progress&) override {
      owner.jobs.push_back({job.name, job.steps, {job.train.begin(), job.train.end()}});
      EXPECT_TRUE(job.val.empty());
      const int threshold = job.name.ends_with("grown") ? owner.grown_threshold : kSeesDayOnly;
      write_file(job.output, fmt::format("{} {}", threshold, job.output.stem().string()));
      return {job.steps, std::vector<double>(job.steps, 1)};
    }
    FakeModels& owner;
  };

  std::unique_ptr<Detector> detector(const fs::path& file) override {
    return std::make_unique<BlobDetector>(std::stoi(read_file(file)));
  }
  std::unique_ptr<Trainer> trainer() override { return std::make_unique<FakeTrainer>(*this); }

  std::unique_ptr<Rephraser> rephraser(const RephraserOptions&, Progress&) override {
    if (!has_rephraser) throw Error("it is not cached");
    return std::make_unique<TwoWordRephraser>();
  }

  struct CountingCaptioner : Captioner {
    explicit CountingCaptioner(std::size_t& count) : count(count) {}
    std::vector<std::string> caption(std::span<const cv::Mat> images, const std::string&) override {
      count += images.size();
      return {images.size(), "Two\nblobs."};
    }
    std::size_t& count;
  };
  std::unique_ptr<Captioner> captioner(const std::string&, Progress&) override {
    return std::make_unique<CountingCaptioner>(captioned);
  }

  std::size_t captioned = 0;
  bool has_rephraser = true;
  std::unique_ptr<ImageEmbedder> image_embedder(const std::string& name, Progress& progress) override {
    return can_embed ? std::make_unique<ColourEmbedder>() : NoModels::image_embedder(name, progress);
  }

  bool can_embed = true;
  int grown_threshold = kSeesAll;
  std::vector<Job> jobs;
};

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

TEST_F(Grow, AimsAtTheDarkImagesAndProvesTheGain) {
  const Summary summary = run();
  const Round& round = summary.rounds.at(0);
  EXPECT_EQ(round.kept, 24);
  EXPECT_GT(round.conditions.at("night"), 12);
  EXPECT_EQ(summary.handed_back, "grown");
  EXPECT_NEAR(summary.gain.overall.value, summary.arm("grown")->test.ap - summary.arm("real_only")->test.ap,
              1e-12);
  EXPECT_GT(summary.gain.overall.low, 0);
  EXPECT_EQ(read_file(options.out / "detector.safetensors"),
            read_file(options.out / summary.arm("grown")->detector));
}

TEST_F(Grow, TheUsersDetectorSteersWhileOursIsTrained) {
  write_file(*(options.own.detector = folder / "mine.onnx"), std::to_string(kSeesAll));
  const Summary summary = run();
  auto conditions = summary.rounds.at(0).conditions;
  EXPECT_LT(conditions["night"], 12) << "it is not weak in the dark, though ours is";
  EXPECT_GT(summary.arm("yours")->test.ap, summary.arm("baseline")->test.ap);
  EXPECT_EQ(summary.handed_back, "grown");
  EXPECT_EQ(read_file(options.out / summary.arm("yours")->detector), read_file(*options.own.detector));
}

/// Notes its arguments and counts its images in `calls`, and sees in the dark if any image is synthetic.
constexpr std::string_view kTrainerScript = R"sh(
cd "$(dirname "$0")"; data=$(dirname "$1")
synthetic=$(ls "$data/images/train" | grep -c synthetic)
if [ -e broken ] && [ "$synthetic" != 0 ]; then echo "out of memory" >&2; exit 3; fi
echo $(ls "$data/images") $(ls "$data/images/train" | wc -l) $(basename "$3") >> calls
mkdir "$2/weights"; seq 5 > "$2/losses.txt"
if [ "$synthetic" = 0 ]; then echo 150 "$2"; else echo 60 "$2"; fi > "$2/weights/best.onnx"
)sh";

TEST_F(Grow, TheUsersCommandTrainsEveryArmOnEquallyManyImagesAndAFailedRunResumes) {
  struct Lines : Progress {
    void say(std::string_view line) override { last = line; }
    std::string last;
  } lines;
  options.out = folder / "a $(b) {out}";
  options.own.trainer = {"sh", folder / "train.sh", "{data}", "{out}", "{start}"};
  write_file(folder / "train.sh", kTrainerScript);
  write_file(folder / "broken", "");
  EXPECT_THAT([&] { grow(data, options, models, lines); }, FailsNaming("grown ended with status 3"));
  EXPECT_EQ(lines.last, "  | out of memory");

  fs::remove(folder / "broken");
  const Summary summary = run();
  EXPECT_EQ(read_file(folder / "calls"), "train val 12\ntrain val 48 best.onnx\ntrain val 48 best.onnx\n");
  EXPECT_THAT(models.jobs, testing::IsEmpty());
  EXPECT_GT(summary.gain.overall.low, 0);
  EXPECT_EQ(summary.arm("grown")->steps, 10);
  EXPECT_EQ(read_file(detector_file(options.out)), read_file(options.out / summary.arm("grown")->detector));
}

TEST_F(Grow, WithACommandTheUsersDetectorIsTheBaseline) {
  write_file(folder / "train.sh", kTrainerScript);
  write_file(folder / "mine.onnx", std::to_string(kSeesDayOnly));
  options.own = {folder / "mine.onnx", {"sh", folder / "train.sh", "{data}", "{out}", "{start}"}};
  EXPECT_EQ(run().arm("baseline")->steps, 0);
  EXPECT_EQ(read_file(folder / "calls"), "train val 48 mine.onnx\ntrain val 48 mine.onnx\n");

  options.own = {.trainer = {"true", "{data}", "{out}"}};
  EXPECT_THAT([&] { run(); }, FailsNaming("left no .onnx file"));
  options.own.detector = options.out / "detector.onnx";
  EXPECT_THAT([&] { run(); }, FailsNaming("is an input"));
}

TEST_F(Grow, ExportsWhatGrownTrainedOn) {
  run();
  const Dataset exported = read_dataset(options.out / "dataset", progress);
  const auto names = [](const std::vector<Sample>& samples) {
    std::multiset<std::string> names;
    for (const Sample& sample : samples) names.insert(sample.name);
    return names;
  };
  EXPECT_EQ(names(exported.train), names(models.jobs.back().samples));
  EXPECT_EQ(exported.train.size(), 48);
  EXPECT_EQ(names(exported.test), names(data.test));
  EXPECT_EQ(std::ranges::count(read_file(options.out / "dataset/manifest.csv"), '\n'), 25);
}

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

TEST_F(Grow, ResumesForFreeAndOneMoreRoundCostsOneRound) {
  run();
  const std::string summary = read_file(options.out / "summary.json");
  models.jobs.clear();
  run();
  EXPECT_TRUE(models.jobs.empty());
  EXPECT_EQ(read_file(options.out / "summary.json"), summary);

  options.rounds = 2;
  const Summary longer = run();
  EXPECT_EQ(models.jobs.size(), 2);
  EXPECT_GE(longer.arm("real_only")->steps, longer.arm("grown")->steps);
}

TEST_F(Grow, RejectedImagesStayOutAndOnlyGrownIsTrainedAgain) {
  run();
  const std::vector<Sample> before = models.jobs.back().samples;
  const Sample& bad = before.at(data.train.size());
  write_file(folder / "reject.txt", fmt::format("\xEF\xBB\xBF# bad\r\n\r\n\"images/{}\",note\r\n", bad.name));
  options.rejected = read_rejections(folder / "reject.txt");
  models.jobs.clear();
  EXPECT_EQ(run().rounds[0].kept, 23);
  ASSERT_EQ(models.jobs.size(), 1);
  EXPECT_EQ(models.jobs[0].samples.size(), before.size() - 1);
  EXPECT_EQ(std::ranges::count(models.jobs[0].samples, bad.name, &Sample::name), 0);

  options.rejected.clear();
  EXPECT_EQ(run().rounds[0].kept, 23);
  write_file(options.out / kRejectedName, "");
  EXPECT_EQ(run().rounds[0].kept, 24);
  EXPECT_EQ(models.jobs.size(), 1);

  options.rejected = {"0123456789abcdef"};
  EXPECT_THAT([&] { run(); }, FailsNaming("another run"));
  for (const std::string& line :
       {data.train[0].name + ".bak", bad.name + ' ' + bad.name, bad.name + ',' + bad.name}) {
    write_file(folder / "reject.txt", "\n" + line);
    EXPECT_THAT([&] { read_rejections(folder / "reject.txt"); }, FailsNaming("line 2"));
  }
}

TEST_F(Grow, EmbeddingsAreStoredAndTheRunCanDoWithout) {
  const auto has_map = [&] {
    return read_file(options.out / "report.html").find("class=\"map") != std::string::npos;
  };
  models.can_embed = false;
  EXPECT_THAT(run().notes, testing::Contains(testing::HasSubstr("could not be had")));
  EXPECT_FALSE(has_map());
  for (const bool can_embed : {true, false}) {
    models.can_embed = can_embed;
    EXPECT_THAT(run().notes, testing::Each(testing::Not(testing::HasSubstr("could not be had"))));
    EXPECT_TRUE(has_map());
  }
  options.embedder = "mistyped";
  EXPECT_THAT([&] { run(); }, FailsNaming("no image_embedder"));
}

TEST_F(Grow, TransferTrainsAnotherModelOnBothSetsForAsLong) {
  const Summary first = run();
  const std::string mixed = fingerprint(models.jobs.back().samples);
  models.jobs.clear();
  options.transfer = "yolo11s";
  EXPECT_GT(run().extra["transfer"]["gain"]["low"], 0);
  ASSERT_EQ(models.jobs.size(), 2);
  EXPECT_EQ(models.jobs[0].samples.size(), data.train.size());
  EXPECT_EQ(fingerprint(models.jobs[1].samples), mixed);
  for (const auto& job : models.jobs) EXPECT_EQ(job.steps, first.arm("grown")->steps);
}

TEST_F(Grow, WantedAndForbiddenConditionsAreObeyed) {
  options.wanted = {Condition::fog};
  options.forbidden = {Condition::dusk, Condition::night};
  options.controls = Controls::none;
  const Summary summary = run();
  EXPECT_GT(summary.rounds[0].conditions.at("fog"), 6);
  EXPECT_FALSE(summary.rounds[0].conditions.contains("dusk"));
  EXPECT_EQ(summary.arm("real_only"), nullptr);
}

TEST_F(Grow, TheRephraserLearnsFromImagesThatTheScorerHasNotSeen) {
  options.strategy = Strategy::automatic;
  options.count = 96;
  const Summary summary = run();
  EXPECT_GT(summary.extra["edgeness"]["tuned"], summary.extra["edgeness"]["untuned"]);
  EXPECT_EQ(summary.extra["words"].front()["word"], "heavy");
  EXPECT_EQ(summary.extra["words"].back()["word"], "light");
  EXPECT_LT(models.jobs.at(0).samples.size(), data.train.size());
  EXPECT_EQ(models.jobs.at(1).samples.size(), data.train.size());

  const std::string manifest = read_file(options.out / "dataset/manifest.csv");
  EXPECT_THAT(manifest,
              testing::AllOf(testing::HasSubstr("Heavy night"), testing::Not(testing::HasSubstr("Light"))));
  for (const Sample& sample : data.train) {
    EXPECT_EQ(manifest.find(sample.name) != std::string::npos,
              std::ranges::count(models.jobs[0].samples, sample.name, &Sample::name) > 0);
  }
}

TEST_F(Grow, NeedsTheRephraserAtOnceAndThenOnlyForWhatIsMissing) {
  options.strategy = Strategy::automatic;
  models.has_rephraser = false;
  EXPECT_THAT([&] { run(); }, FailsNaming(".safetensors files. Or use --strategy manual"));
  EXPECT_TRUE(models.jobs.empty());

  models.has_rephraser = true;
  const Json first = run();
  models.has_rephraser = false;
  EXPECT_EQ(Json(run()), first);
}

TEST_F(Grow, ACaptionerSeesEachImageOnce) {
  options.strategy = Strategy::automatic;
  options.captioner = "any";
  options.rounds = 2;
  run();
  const std::size_t captioned = models.captioned;
  EXPECT_THAT(captioned, testing::AllOf(testing::Gt(0), testing::Le(data.train.size())));
  run();
  EXPECT_EQ(models.captioned, captioned);

  std::string pairs;
  for (const auto& file : fs::recursive_directory_iterator(options.out / "work/adapter")) {
    if (file.path().filename() == "pairs.jsonl") pairs += read_file(file);
  }
  EXPECT_THAT(pairs, testing::HasSubstr("Two blobs. Add night."));
}

TEST_F(Grow, AGivenTrainRIsNeverTrainedOnAndHoldsNoHeldOutImage) {
  Dataset given{.classes = {{"unused"}, {"blob"}}, .train = {data.val[0], data.test[0]}};
  for (int i = 0; i < 4; ++i) given.train.push_back(draw("r", i, {1, 1, 1}));
  for (Sample& sample : given.train) {
    for (Object& object : sample.objects) object.label = 1;
  }
  write_dataset(given, Format::coco, folder / "given", progress);
  options.strategy = Strategy::automatic;
  options.train_r = folder / "given";
  const Summary summary = run();
  EXPECT_THAT(summary.notes, testing::Contains(testing::HasSubstr("left 2 images out of train-R")));
  EXPECT_GT(summary.extra["lessons"][0]["pairs"], 0);
  EXPECT_EQ(models.jobs.at(0).samples.size(), data.train.size());
  EXPECT_EQ(models.jobs.at(1).samples.size(), data.train.size());
  EXPECT_THAT(read_file(options.out / "dataset/manifest.csv"), testing::Not(testing::HasSubstr(",r_")));

  data.classes = {{"spot"}};
  EXPECT_THAT([&] { run(); }, FailsNaming("the class \"blob\""));
}

TEST_F(Grow, ComparesStrategiesOnASharedRoundOverSeeds) {
  options.strategy = Strategy::automatic;
  options.rivals = {Strategy::naive, Strategy::manual};
  options.seeds = 2;
  const Summary summary = run();
  std::vector<std::string> rows;
  for (const Json& row : summary.extra["comparison"]) {
    rows.push_back(fmt::format("{}: {} {}", row["name"].get<std::string>(), row["synthetic"].get<int>(),
                               row["steps"].get<int>()));
    EXPECT_EQ(row["AP"]["seeds"].size(), 2);
  }
  EXPECT_THAT(rows, testing::ElementsAre("baseline: 0 5", "real_only v0: 0 15", "naive v0: 24 15",
                                         "real_only v1: 0 25", "naive v0 + naive v1: 48 25",
                                         "naive v0 + manual v1: 48 25", "naive v0 + automatic v1: 48 25"));
  EXPECT_EQ(models.jobs.size(), 2 * rows.size());
  EXPECT_EQ(summary.extra["comparison"].back()["AP"]["seeds"][0], summary.arm("grown")->test.ap);
  EXPECT_EQ(summary.extra["diversity"].size(), 4);
}

TEST_F(Grow, FitsThePlanToATimeAndWritesNothingOnADryRun) {
  options.steps.reset();
  options.seconds = 600;
  const Json plan = dry_run(data, options, models, progress);
  EXPECT_THAT(plan["seconds"].get<double>(), testing::AllOf(testing::Gt(500), testing::Le(600)));
  EXPECT_FALSE(fs::exists(options.out));
  options.seconds = 5;
  EXPECT_THAT([&] { dry_run(data, options, models, progress); }, FailsNaming("too short"));
}

TEST_F(Grow, NeverOverwritesAnInputOrAnotherDatasetsResults) {
  run();
  const Dataset own_export = read_dataset(options.out / "dataset", progress);
  EXPECT_THAT([&] { grow(own_export, options, models, progress); }, FailsNaming("would replace"));

  for (auto* split : {&data.train, &data.val, &data.test}) {
    for (Sample& sample : *split) sample = draw("other" + sample.name, 0, {1, 1, 1});
  }
  EXPECT_THAT([&] { run(); }, FailsNaming("another dataset"));
}

}  // namespace
}  // namespace blindspot
