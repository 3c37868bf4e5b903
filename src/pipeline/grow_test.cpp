#include "pipeline/grow_test.h"

#include "pipeline/review.h"

namespace blindspot::fakes {
namespace {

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
  const auto has_map = [&] { return read_file(options.out / "report.html").contains("class=\"map"); };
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
}  // namespace blindspot::fakes
