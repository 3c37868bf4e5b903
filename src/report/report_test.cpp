#include "report/report.h"

#include "dataset/image.h"
#include "report/advice.h"
#include "report/example_test.h"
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

  std::string page(std::span<const Candidate> candidates) const {
    write_report(summary, candidates, training, folder / "report.html");
    return read_file(folder / "report.html");
  }

  TempFolder folder;
  Summary summary = example_summary();
  std::vector<Sample> training{
      {.image = folder / "a.bmp", .name = "a.bmp", .objects = {{.box = {1, 2, 30, 40}}}}};
};

TEST_F(Report, TheUsersWordsStayText) {
  const std::string name = "\"'></script><b>{{ 6 * 7 }}\xff";
  summary.dataset = summary.classes[0] = training[0].name = name;
  summary.notes = {name};
  summary.rounds = {{.targets = {{{.words = name}, 1}}, .kept = 1, .conditions = {{name, 1}}}};
  const Candidate candidate{.weakness = name,
                            .source = name,
                            .prompt = name,
                            .generator = name,
                            .sample = training[0],
                            .gate_scores = {{name, 1}},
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
  EXPECT_TRUE(html.find("badge rejected") != std::string::npos);
}

TEST_F(Report, CandidatesWithoutPixelsAreLeftOut) {
  const std::string html = page(std::vector<Candidate>(3));
  EXPECT_THAT(html, HasSubstr("<h1>The synthetic images helped: +4.0 AP.</h1>"));
  EXPECT_THAT(html, Not(HasSubstr("<article")));
}

TEST_F(Report, AdvisesOnWhatIsStillWeakOnceOnly) {
  summary.arms[1].test.tags = {{"light", {{"day", 150, 900, 0.34}, {"night", 50, 300, 0.12}}},
                               {"clip", {{"a", 50, 300, 0.12}, {"b", 148, 891, 0.34}, {"c", 2, 9, 0}}}};
  EXPECT_THAT(
      what_to_collect(summary, training),
      testing::ElementsAre("Images with light “night”: 12.0 AP on test, against 31.0 overall. The real "
                           "training set has none tagged so."));
}

}  // namespace
}  // namespace blindspot
