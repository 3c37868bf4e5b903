#include "report/example_test.h"
#include "report/text.h"
#include "report/verdict.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Summary, JsonHasTheFixedNamesAndTheExtras) {
  Summary summary = example_summary();
  summary.extra = {{"minutes", 12}};
  const Json json = summary;
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["split"], "test");
  EXPECT_EQ(json["arms"]["grown"]["AP"], 0.31);
  EXPECT_EQ(json["arms"]["grown"]["steps"], 700);
  EXPECT_EQ(json["arms"]["grown"]["detector"], "grown.safetensors");
  EXPECT_EQ(json["gain"]["AP"], 0.04);
  EXPECT_EQ(json["gain"]["low"], 0.02);
  EXPECT_EQ(json["gain"]["high"], 0.06);
  EXPECT_EQ(json["minutes"], 12);
}

TEST(Verdict, FollowsTheInterval) {
  Summary summary = example_summary();
  EXPECT_EQ(verdict(summary).headline, "The synthetic images helped: +4.0 AP.");
  summary.gain.overall = {0.04, -0.01, 0.09};
  EXPECT_EQ(verdict(summary).headline, "The synthetic images had no clear effect.");
  EXPECT_THAT(verdict(summary).evidence, HasSubstr("-1.0 to +9.0, which includes zero"));
  summary.gain.overall = {.value = 0.04};
  EXPECT_THAT(verdict(summary).evidence, HasSubstr("too few independent images"));
  summary.gain.overall = {-0.04, -0.06, -0.02};
  EXPECT_EQ(verdict(summary).headline, "The synthetic images hurt: -4.0 AP.");
}

TEST(Verdict, GivesTheDataNoCreditWithoutAControlOfEqualSteps) {
  Summary summary = example_summary();
  summary.arms[0].steps = 400;
  EXPECT_THAT(verdict(summary).text(), Not(HasSubstr("helped")));
  EXPECT_THAT(verdict(summary).evidence, HasSubstr("fewer steps"));
}

TEST(Verdict, SaysWhenValidationAndTestDisagree) {
  Summary summary = example_summary();
  EXPECT_THAT(verdict(summary).choice, Not(HasSubstr("although")));
  summary.handed_back = "real_only";
  EXPECT_THAT(verdict(summary).choice, HasSubstr("The real_only detector is handed back"));
  EXPECT_THAT(verdict(summary).choice, HasSubstr("although test ranks them the other way"));
}

TEST(Text, ColumnsAlignAndControlCharactersAreBlanked) {
  EXPECT_EQ(to_text(Table{{"name", "AP"}, {"é\x1b\n", "31.0"}}), "name    AP\né     31.0\n");
}

}  // namespace
}  // namespace blindspot
