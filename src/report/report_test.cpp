#include "report/report.h"

#include "dataset/image.h"
#include "report/advice.h"
#include "report/example_test.h"
#include "report/outpainting.h"
#include "report/stored.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::HasSubstr;
using testing::Not;

class Report : public testing::Test {
 protected:
  Report() {
    cv::Mat pixels(480, 480, CV_8UC3);
    cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 0, 256);  // Noise makes the largest JPEG.
    write_image(training[0].image, pixels);
  }

  std::string page(std::span<const Candidate> candidates) {
    dataset.classes = {{summary.classes[0]}};
    dataset.train = dataset.val = dataset.test = training;
    const Predictions none(1);
    write_report(summary,
                 {.fates = follow_mistakes(training, none, none), .census = take_census(dataset, candidates)},
                 {dataset,
                  candidates,
                  none,
                  none,
                  none,
                  {{"naive", candidates}, {"manual", candidates}},
                  {{.name = training[0].name}}},
                 folder.path());
    return read_file(folder / "report.html");
  }

  TempFolder folder;
  Summary summary = example_summary();
  Dataset dataset;
  std::vector<Sample> training{{.image = folder / "a.bmp",
                                .name = "a.bmp",
                                .width = 480,
                                .height = 480,
                                .objects = {{.box = {1, 2, 30, 40}}}}};
};

TEST_F(Report, TheUsersWordsStayText) {
  const std::string name = "\"'></script><b>{{ 6 * 7 }}\xff";
  summary.dataset = summary.classes[0] = training[0].name = name;
  summary.notes = {name};
  training[0].tags = {{name, name}, {name + "2", name}};
  summary.extra["words"] = {{{"word", name}, {"untuned", 0.1}, {"tuned", 0.3}}};
  summary.rounds = {{.targets = {{{.words = name}, 1}}, .kept = 1, .conditions = {{name, 1}}}};
  const Candidate candidate{.weakness = name,
                            .source = name,
                            .prompt = name,
                            .generator = name,
                            .sample = training[0],
                            .gate_scores = {{name, 1}},
                            .verdict = Verdict::kept,
                            .reason = name};
  const std::string html = page({&candidate, 1});
  EXPECT_THAT(html, HasSubstr("&quot;&apos;&gt;&lt;/script&gt;&lt;b&gt;{{ 6 * 7 }}"));
  EXPECT_THAT(html, HasSubstr("alt=\"Real image\""));
  EXPECT_THAT(html, Not(HasSubstr("<b>")));
}

TEST_F(Report, AHundredThousandCandidatesFitAndTheOneRejectShows) {
  std::vector<Candidate> candidates(100'000,
                                    {.source = "a.bmp", .sample = training[0], .verdict = Verdict::kept});
  candidates.back().verdict = Verdict::rejected;
  const std::string html = page(candidates);
  EXPECT_LT(html.size(), 20'000'000);
  EXPECT_TRUE(html.contains(">rejected</span> "));
}

TEST_F(Report, CandidatesWithoutPixelsAreLeftOut) {
  const std::string html = page(std::vector<Candidate>(3));
  EXPECT_THAT(html, HasSubstr("<h1>The synthetic images helped: +4.0 AP.</h1>"));
  EXPECT_THAT(html, Not(HasSubstr("Synthetic image")));
}

TEST_F(Report, ItsPartsShowEveryCandidateOnce) {
  write_image(training[0].image, cv::Mat::zeros(8, 8, CV_8UC3));
  std::vector<Candidate> candidates(130, {.sample = training[0], .verdict = Verdict::kept});
  for (std::size_t i = 0; i < candidates.size(); ++i) candidates[i].prompt = fmt::format("prompt {}.", i);
  const std::string first = page(candidates);

  const StoredReport stored(folder.path());
  ASSERT_EQ(stored.part_count(), 2);
  stored.write(1, training, folder / "again.html");
  EXPECT_TRUE(read_file(folder / "again.html") == first);
  stored.write(2, training, folder / "second.html");
  const std::string second = read_file(folder / "second.html");
  for (const Candidate& candidate : candidates) {
    const std::string shown = "</span> " + candidate.prompt;
    EXPECT_NE(first.contains(shown), second.contains(shown)) << shown;
  }
  EXPECT_THAT([&] { StoredReport(folder / "work"); }, FailsNaming("no finished run"));
}

TEST_F(Report, OutpaintingShowsConsensusAndGatesAndOffersNoReview) {
  dataset = {.classes = {{"car"}}, .train = training};
  const Candidate kept{
      .source = "a.bmp", .sample = training[0], .gate_scores = {{"BRISQUE", 14}}, .verdict = Verdict::kept};
  write_outpainting_report(
      Json::parse(R"({"images": 1, "backgrounds": 0, "attempts": 2, "attempts_per_seed": 2,
      "success_rate": 0.5, "skipped_gates": {}, "rejections": {"it is blurred": 1}, "agreement": {},
      "consensus": {"ssd": 0.25, "fcos": 0.5}})"),
      {&kept, 1}, dataset, folder.path());
  const std::string html = read_file(folder / "report.html");
  EXPECT_LT(html.find(">fcos<"), html.find(">ssd<"));
  for (const char* part : {"Histogram of BRISQUE", "it is blurred", "Real image"})
    EXPECT_NE(html.find(part), std::string::npos) << part;
  EXPECT_EQ(html.find("class=\"reject\""), std::string::npos);
}

TEST_F(Report, AdvisesHowManyImagesWouldMatchValidation) {
  dataset.train.assign(90, {.tags = {{"light", "day"}}});
  dataset.val.assign(30, {.tags = {{"light", "day"}}});
  dataset.val.insert(dataset.val.end(), 10, {.tags = {{"light", "night"}}});
  const Weakness night{.traits = {{WeaknessKind::tag, "night", "light"}},
                       .words = "images with light “night”",
                       .ap_inside = 0.12,
                       .ap_rest = 0.34,
                       .significant = true};
  EXPECT_THAT(
      what_to_collect(std::vector{night, Weakness{.p_value = 0.2}}, dataset),
      testing::ElementsAre("Images with light “night”: 12.0 AP against 34.0 for the rest. Training has none "
                           "tagged so among 90 images; 30 more would make them as common as in validation."));
}

TEST_F(Report, ASyntheticImageCountsUnderItsConditionAndItsSourcesCamera) {
  training[0].tags = {{"light", "day"}, {"camera", "north"}};
  dataset = {
      .classes = {{"car"}}, .train = training, .val = {{.tags = {{"light", "night"}, {"camera", "south"}}}}};
  std::vector<Candidate> made(
      3, {.source = "a.bmp", .prompt = "at night", .sample = training[0], .verdict = Verdict::kept});
  made[1].prompt = "blurred";
  made[2].verdict = Verdict::rejected;
  const Census census = take_census(dataset, made);
  EXPECT_EQ(census.classes.at("car").synthetic, 2);
  EXPECT_EQ(Json(census.tags.at("light").at("night")), Json(Headcount{.synthetic = 1, .val = 1}));
  EXPECT_EQ(Json(census.tags.at("light").at("day")), Json(Headcount{.train = 1, .synthetic = 1}));
  EXPECT_EQ(census.tags.at("camera").at("north").synthetic, 2);
}

}  // namespace
}  // namespace blindspot
