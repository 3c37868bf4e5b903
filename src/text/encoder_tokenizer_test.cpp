#include "text/encoder_tokenizer.h"

#include <gtest/gtest.h>

#include "testing/support.h"

namespace blindspot {
namespace {

using testing::ElementsAre;

Json tiny_t5() {
  return Json::parse(R"({
    "normalizer": null,
    "added_tokens": [{"id": 0, "content": "<pad>", "special": true}, {"id": 1, "content": "</s>", "special": true}],
    "model": {"unk_id": 2, "vocab": [["<pad>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -2], ["a", -3], ["▁a", -4]]}})");
}

TEST(EncoderTokenizer, KeepsTheEndMarkOfALongText) {
  const EncoderTokenizer tokenizer(tiny_t5());
  EXPECT_THAT(tokenizer.padded("aa", 5), ElementsAre(5, 4, 1, 0, 0));
  EXPECT_THAT(tokenizer.padded("a a a a", 3), ElementsAre(5, 5, 1));
}

TEST(EncoderTokenizer, TextThatSpellsAMarkStaysText) {
  EXPECT_THAT(EncoderTokenizer(tiny_t5()).encode("a</s>a", 9), ElementsAre(5, 2, 4, 1));
}

TEST(EncoderTokenizer, RefusesWhatItWouldGetWrong) {
  Json definition = tiny_t5();
  EXPECT_THAT([&] { EncoderTokenizer(definition).encode("caf\xe9", 9); }, FailsNaming("not UTF-8"));
  const auto make = [&] { return EncoderTokenizer(definition).encode("a", 9); };
  definition["normalizer"] = {{"type", "Lowercase"}};
  EXPECT_THAT(make, FailsNaming("Lowercase"));
  definition["normalizer"] = {{"type", "Precompiled"}, {"precompiled_charsmap", "/wAAAA=="}};
  EXPECT_THAT(make, FailsNaming("cut short"));
  definition["normalizer"]["precompiled_charsmap"] = "what?";
  EXPECT_THAT(make, FailsNaming("not base64"));
}

}  // namespace
}  // namespace blindspot
