#include "dataset/csv.h"
#include "dataset/text.h"
#include "pipeline/outpaint/ablate.h"
#include "pipeline/outpaint/stand_ins_test.h"
#include "pipeline/outpaint/steering.h"
#include "testing/support.h"

namespace blindspot {
namespace {

/// Adds a trainer that keeps its jobs, and models of words.
struct AllStandIns : StandIns {
  struct Job {
    Recipe recipe;
    int steps;
    std::vector<Sample> samples;
  };
  struct Recorder : Trainer {
    explicit Recorder(std::vector<Job>& jobs) : jobs(jobs) {}
    double seconds_per_step(const TrainJob&, Progress&) override { return 1; }
    TrainSummary train(const TrainJob& job, Progress&) override {
      jobs.push_back({job.recipe, job.steps, {job.train.begin(), job.train.end()}});
      write_file(job.output, "");
      return {};
    }
    std::vector<Job>& jobs;
  };
  struct Parrot : Captioner {
    explicit Parrot(std::string words) : words(std::move(words)) {}
    std::vector<std::string> caption(std::span<const cv::Mat>, const std::string&) override {
      return {words};
    }
    std::string words;
  };
  /// Tells only whether a text speaks of a photo.
  struct OneWord : TextEmbedder {
    cv::Mat embed(std::span<const std::string> texts) override {
      cv::Mat1f rows(texts.size(), 2, 0.0F);
      for (int i = 0; i < rows.rows; ++i) rows(i, texts[i].contains("photo")) = 1;
      return rows;
    }
  };

  std::unique_ptr<Trainer> trainer() override { return std::make_unique<Recorder>(jobs); }
  std::unique_ptr<Detector> detector(const fs::path&) override { return std::make_unique<ColourDetector>(0); }
  std::unique_ptr<Captioner> captioner(const std::string& name, Progress&) override {
    return std::make_unique<Parrot>(name);
  }
  std::unique_ptr<TextEmbedder> text_embedder(const std::string&, Progress&) override {
    return std::make_unique<OneWord>();
  }

  std::vector<Job> jobs;
};

struct Outpaint : testing::Test {
  /// Eight photos of each of two classes, in their folders.
  Outpaint() {
    for (int i = 0; i < 16; ++i) {
      Random random(i);
      cv::Mat pixels = grey_scene({128, 96}, i);
      const int label = i % 2;
      const Box box =
          draw_thing(pixels, cv::Rect(15 + random.index(30), 15 + random.index(20), 60, 40), label);
      const fs::path file = folder / "photos" / labelled.classes[label].name / fmt::format("{}.png", i);
      write_image(file, pixels);
      (i < 12 ? labelled.train : labelled.val)
          .push_back({file, file.filename(), {}, 128, 96, {{label, box}}});
    }
    options.studio.gates.gates = {"blank"};
  }
  fs::path as_dataset(Format format) {
    write_dataset(labelled, format, folder / "data", progress);
    return folder / "data";
  }
  OutpaintSummary run(const fs::path& data) { return outpaint({data, progress}, options, models, progress); }
  void use_painter(const std::string& spoilt) {
    options.studio = {.painter = {spoilt}, .side = 128, .objects = 1, .gates = {.gates = {"objects"}}};
  }
  std::vector<std::vector<std::string>> manifest() const {
    auto rows = parse_csv(read_file(options.out / "dataset/manifest.csv"), ',');
    rows.erase(rows.begin());
    return rows;
  }

  const TempFolder folder;
  Dataset labelled{.classes = {{"red"}, {"blue"}}};
  OutpaintOptions options{.out = folder / "out"};
  AllStandIns models;
  Progress progress;
};

TEST_F(Outpaint, MakesTheCountFromTrainAloneInTheInputsFormat) {
  options.count = 20;
  run(as_dataset(Format::voc));
  const Dataset made = read_dataset(options.out / "dataset", progress);
  EXPECT_EQ(made.format, Format::voc);
  EXPECT_EQ(made.train.size(), 22);
  EXPECT_EQ(std::ranges::count_if(made.train, [](const Sample& one) { return one.objects.empty(); }), 2);
  for (const auto& row : manifest()) {
    for (const Sample& held_out : labelled.val)
      EXPECT_THAT(row[2] + '|' + row[3], testing::Not(testing::HasSubstr(held_out.name)));
  }
}

TEST_F(Outpaint, GivesTheSameFilesForTheSameSeed) {
  const fs::path data = as_dataset(Format::yolo);
  const auto files = [&](const char* out, int seed) {
    options.out = folder / out;
    options.seed = seed;
    run(data);
    std::string all;
    for (const fs::path& image : list_images(options.out / "dataset/images"))
      all += image.filename().string() + read_file(image);
    return digest(all);
  };
  EXPECT_EQ(files("a", 1), files("b", 1));
  EXPECT_NE(files("a", 1), files("c", 2));
}

TEST_F(Outpaint, BoxesAndSplitsFoldersOfPhotos) {
  fs::copy_file(folder / "photos/red/0.png", folder / "photos/red/copy.png");
  write_image(folder / "photos/red/empty.png", grey_scene({128, 96}, 99));
  options.photos.detectors = {"9", "0", "1"};
  const OutpaintSummary summary = run(folder / "photos");
  EXPECT_EQ(summary.consensus.at("9"), 0);
  EXPECT_GT(summary.consensus.at("0"), 0.4);

  const Dataset real = read_dataset(options.out / "real", progress);
  EXPECT_EQ(real.class_names(), (std::vector<std::string>{"blue", "red"}));
  EXPECT_EQ((std::array{real.train.size(), real.val.size(), real.test.size()}),
            (std::array<std::size_t, 3>{12, 2, 2}));
  std::map<std::string, std::string> split_of;
  for (const std::string_view split : kSplits) {
    for (const Sample& photo : real.split(split)) {
      split_of[photo.name] = split;
      EXPECT_GT(iou(photo.objects.at(0).box,
                    ColourDetector(0).detect(std::array{Picture{read_image(photo.image)}}, 0)[0][0].box),
                0.99);
    }
  }
  for (const auto& row : manifest()) {
    for (const std::string& donors = row[2] + '|' + row[3];
         const std::string_view name : pieces_of(donors, "|"))
      EXPECT_EQ(split_of.at(std::string(name)), row[1]);
  }
  EXPECT_EQ(read_dataset(options.out / "dataset", progress).val.size(), 2);
}

TEST_F(Outpaint, TriesAgainUntilAPaintingPassesAndPaintsNothingTwice) {
  use_painter("0.5");
  options.count = 10;
  const fs::path data = as_dataset(Format::yolo);
  const OutpaintSummary summary = run(data);
  EXPECT_EQ(summary.total(&Yield::images), 10);
  EXPECT_EQ(summary.rejections().at("it shows an extra object"), summary.attempts() - 11);
  EXPECT_GT(summary.attempts_per_seed(), 1);
  for (const Sample& sample : read_dataset(options.out / "dataset", progress).train) {
    const auto found = ColourDetector(0).detect(std::array{Picture{read_image(sample.image)}}, 0)[0];
    ASSERT_EQ(found.size(), sample.objects.size());
    if (!found.empty()) {
      EXPECT_GT(iou(found[0].box, sample.objects[0].box), 0.9);
    }
  }
  run(data);
  EXPECT_EQ(models.painted, summary.attempts());
}

TEST_F(Outpaint, SaysWhyItFellShort) {
  use_painter("1");
  options.count = 1000;
  options.attempts = 1;
  const fs::path data = as_dataset(Format::yolo);
  EXPECT_THAT([&] { run(data); }, FailsNaming("rejected because it shows an extra object"));
  EXPECT_LE(models.painted, kWave);
}

TEST_F(Outpaint, ScoresTheAgreementOfCaptions) {
  options.captioners = {"a photo", "a drawing"};
  EXPECT_THAT(run(as_dataset(Format::yolo)).agreement,
              testing::ElementsAre(testing::Pair("agreement_0_1", testing::DoubleNear(1, 1e-6)),
                                   testing::Pair("agreement_0_2", 0), testing::Pair("agreement_1_2", 0)));
}

TEST(Contest, FollowsThePapersStoppingRule) {
  const auto attempts_until_over = [](const std::function<double(int)>& quality) {
    Contest contest(Keep::best, {});
    for (int i = 0; !contest.over(); ++i) contest.enter({.gate_scores = {{"qualiclip", quality(i)}}});
    return std::pair<int, int>(contest.attempts().size(), contest.decide().value());
  };
  EXPECT_EQ(attempts_until_over([](int i) { return i == 3 ? 0.95 : 0.9; }), std::pair(10, 3));
  EXPECT_EQ(attempts_until_over([](int) { return 0.8801; }), std::pair(26, 0));
  EXPECT_EQ(attempts_until_over([](int) { return 0.85; }), std::pair(100, 0));
}

TEST_F(Outpaint, SteersToConfusedClassesAndWeakPlaces) {
  const Stock stock(labelled.train, labelled.class_names(), options.studio, 128, {}, nullptr);
  Predictions all_red;
  for (const Sample& sample : labelled.val) all_red.push_back({{0, sample.objects[0].box, 1}});
  const Weakness weakness{.kind = WeaknessKind::place, .value = "left", .words = "left", .at_stake = {0.1}};
  std::vector<Order> orders;
  orders.reserve(300);
  for (std::uint64_t i = 0; i < 300; ++i) orders.push_back({.prompt = "at night, two more red", .seed = i});

  int blue = 0, left = 0;
  for (const Brief& brief :
       steer(stock, {labelled.val, all_red, {&weakness, 1}}, orders, labelled.class_names())) {
    blue += brief.wishes[0].object().label;
    left += brief.wishes[0].place == Addition::Place::left;
    EXPECT_EQ(parse_prompt(brief.conditions, labelled.class_names()),
              (Scene{{{Condition::night, Strength::any}}}));
  }
  EXPECT_GT(blue, 200);
  EXPECT_NEAR(left, 150, 30);
}

TEST_F(Outpaint, AblatesWithEqualStepsAndNoHeldOutImage) {
  const AblateOptions grid{
      .outpaint = options, .seeds = {0, 1}, .sets = {"real", "augmented", "copy-paste"}, .steps = 7};
  const Ablation ablation = ablate({as_dataset(Format::yolo), progress}, grid, models, progress);
  ASSERT_EQ(models.jobs.size(), 18);
  std::set<std::tuple<double, double, std::size_t>> cells;
  for (const auto& [recipe, steps, samples] : models.jobs) {
    EXPECT_EQ(steps, 7);
    cells.emplace(recipe.mosaic, recipe.mixup, samples.size());
    for (const Sample& sample : samples) EXPECT_NE(sample.image.parent_path().filename(), "val");
  }
  EXPECT_EQ(cells.size(), 9);
  ASSERT_EQ(ablation.trials.size(), 36);
  // It finds all four things, and calls them all red.
  EXPECT_EQ(ablation.trials[0].confusion.at({0, 1}), 2);
  EXPECT_EQ(ablation.trials[0].figures()[2], 0.5);
  EXPECT_EQ(parse_csv(read_file(options.out / "confusion.csv"), ',').size(), 1 + 36 * 3);
  EXPECT_THAT(to_text(ablation), testing::HasSubstr("resnet18, mixup, copy-paste"));
}

}  // namespace
}  // namespace blindspot
