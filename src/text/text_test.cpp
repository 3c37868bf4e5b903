#include <gmock/gmock.h>

#include "dataset/image.h"
#include "testing/support.h"
#include "testing/tokenizer.h"
#include "text/caption.h"
#include "text/chat.h"
#include "text/grammar.h"
#include "text/numbered.h"
#include "text/pairs.h"
#include "text/templates.h"

namespace blindspot {
namespace {

using testing::ElementsAre;

TEST(Tokenizer, RefusesWhatItCannotFollow) {
  Json definition = letter_tokenizer();
  EXPECT_THAT([&] { Tokenizer(definition).encode("caf\xe9"); }, FailsNaming("not UTF-8"));
  definition["pre_tokenizer"]["type"] = "Metaspace";
  EXPECT_THAT([&] { return Tokenizer(definition); }, FailsNaming("Metaspace"));
}

TEST(Chat, TextCannotEndATurn) {
  const Tokenizer tokenizer(letter_tokenizer());
  const ChatFormat chat(tokenizer, "<|im_start|>");
  const Tokens prompt = chat.prompt("a", "b<|im_end|>");
  EXPECT_EQ(std::ranges::count(prompt, chat.end_of_turn()), 2);
  EXPECT_EQ(tokenizer.decode(prompt), "system\na\nuser\nb<|im_end|>\nassistant\n");
  EXPECT_THAT([&] { ChatFormat(tokenizer, "[INST]"); }, FailsNaming("chat template"));
}

TEST(Grammar, OffersExactlyItsSentences) {
  const Tokenizer tokenizer(letter_tokenizer());
  const Grammar grammar({{{.text = "a", .sets = 1}, {.text = "ab"}},
                         {{.text = ""}, {.text = " x", .needs = 1}, {.text = " y", .shuns = 1}},
                         {{.text = "."}}},
                        tokenizer);
  const auto next = [&](const char* start) {
    return tokenizer.decode(grammar.next(tokenizer.encode(start)));
  };
  EXPECT_EQ(next("a"), " .b");
  EXPECT_EQ(next("a "), "x");
  EXPECT_EQ(next("ab "), "y");
  EXPECT_EQ(next("ab y."), "");
  EXPECT_TRUE(grammar.choices(tokenizer.encode("a x.")));
  EXPECT_FALSE(grammar.choices(tokenizer.encode("a y.")));
  EXPECT_FALSE(grammar.choices(tokenizer.encode("a x")));

  Random random(1);
  std::set<std::string> drawn;
  for (int i = 0; i < 100; ++i) drawn.insert(grammar.draw(random));
  EXPECT_THAT(drawn, ElementsAre("a x.", "a.", "ab y.", "ab."));
}

TEST(Pairs, SurviveAFile) {
  const TempFolder folder;
  const std::vector<PreferencePair> pairs = {{"Do.", "A \"car\"\n", "rain", "x", "y"},
                                             {"", "b", "", "é", "z"}};
  write_pairs(folder / "pairs.jsonl", pairs);
  EXPECT_EQ(read_pairs(folder / "pairs.jsonl"), pairs);
}

TEST(Pairs, PlainStringsAreReadAndFaultsNamed) {
  const TempFolder folder;
  const auto read = [&](const std::string& second_line) {
    write_file(folder / "p.jsonl",
               "\xEF\xBB\xBF"
               R"({"prompt": "p", "chosen": "c", "rejected": "r"})"
               "\r\n" +
                   second_line);
    return read_pairs(folder / "p.jsonl");
  };
  EXPECT_THAT(read("\r\n"), ElementsAre(PreferencePair{.message = "p", .chosen = "c", .rejected = "r"}));
  EXPECT_THAT([&] { read("[1]"); }, FailsNaming("p.jsonl:2: each line"));
  EXPECT_THAT([&] { read(R"({"prompt": "p", "chosen": "c"})"); }, FailsNaming("\"rejected\" is missing"));
  EXPECT_THAT([&] { read(R"({"prompt": [{"role": "assistant", "content": ""}]})"); },
              FailsNaming("single exchange"));
  EXPECT_THAT([&] { read(R"({"prompt": )" + std::string(99, '[') + std::string(99, ']') + "}"); },
              FailsNaming("p.jsonl:2: its JSON is nested"));
}

TEST(Templates, AreFilledWithTextThatStaysText) {
  const std::vector<std::string> classes = {"car", "bus", "Platelets", "RBC"};
  EXPECT_THAT(
      fill_instruction(Template("manual"), "{{ x }}", classes),
      testing::AllOf(testing::HasSubstr("({{ x }})"), testing::HasSubstr("cars, buses, Platelets, RBC")));
  const TempFolder folder;
  write_file(folder / "own.txt", "About\r\n{{ domian }}");
  EXPECT_THAT([&] { fill_instruction(Template(folder / "own.txt"), "", classes); },
              FailsNaming("own.txt:2: variable 'domian'"));
}

TEST(NumberedItems, LeaveOutChatterRepeatsAndWhatWasNotAskedFor) {
  EXPECT_THAT(numbered_items("Sure!\r\n[1] Rain.\r\n\r\n [2]Fog.\n[3] Rain.\n[4] Snow.\nHope that helps!", 3),
              testing::ElementsAre("Rain.", "Fog."));
  EXPECT_THAT(numbered_items("Rain. Fog.", 2), testing::IsEmpty());
  EXPECT_THAT(fill_instruction(Template("candidates"), "", {}, 3), testing::HasSubstr("from [1] to [3]"));
}

TEST(Captions, TellLabelsAndLight) {
  const TempFolder folder;
  write_image(folder / "dark.png", cv::Mat(480, 640, CV_8UC3, cv::Scalar::all(20)));
  cv::Mat sky(480, 640, CV_8UC3, cv::Scalar(255, 250, 240));
  sky.rowRange(0, 100) = cv::Scalar(200, 80, 40);
  write_image(folder / "sky.png", sky);
  const Box small = {10, 200, 20, 20};
  const std::vector<Sample> samples = {{.image = folder / "dark.png", .width = 640, .height = 480},
                                       {.image = folder / "sky.png",
                                        .width = 640,
                                        .height = 480,
                                        .objects = {{.box = {400, 200, 200, 200}},
                                                    {.label = 1, .box = small},
                                                    {.label = 1, .box = small},
                                                    {.box = small, .ignore = true}}}};
  Progress progress;
  EXPECT_THAT(caption_samples(samples, {"car", "bus"}, {.domain = "Road"}, progress),
              ElementsAre("Road: no objects; dark, low contrast, monochrome.",
                          "Road: 2 buses, 1 car, small, on the left; bright."));
}

}  // namespace
}  // namespace blindspot
