#include "pipeline/grow_test.h"

namespace blindspot::fakes {
namespace {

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
    EXPECT_EQ(manifest.contains(sample.name),
              std::ranges::contains(models.jobs[0].samples, sample.name, &Sample::name));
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

}  // namespace
}  // namespace blindspot::fakes
