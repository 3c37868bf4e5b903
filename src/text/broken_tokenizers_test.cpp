#include "testing/support.h"
#include "testing/tokenizer.h"
#include "text/character_map.h"
#include "text/tokenizer.h"

namespace blindspot {
namespace {

/// A map that replaces the byte 1 by the text at `offset` in `replacements`.
CharacterMap one_entry(std::uint32_t offset, const std::string& replacements) {
  const std::array<std::uint32_t, 5> words{16, 0, 3 << 10 | 1 << 8 | 1, 1U << 31 | offset, 0};
  return CharacterMap(std::string(reinterpret_cast<const char*>(words.data()), sizeof words) + replacements);
}

TEST(BrokenTokenizers, CharacterMapsStayWithinThemselvesAndUtf8) {
  EXPECT_EQ(one_entry(1, "ab")("\1"), "b");
  EXPECT_THAT([] { one_entry(2, "ab")("\1"); }, FailsNaming("past its end"));
  EXPECT_THAT([] { one_entry(1, "é")("\1"); }, FailsNaming("not UTF-8"));
  EXPECT_THAT([] { CharacterMap(std::string(4, '\0'))("a"); }, FailsNaming("no entries"));
}

TEST(BrokenTokenizers, AreRefusedWhenRead) {
  const TempFolder folder;
  const auto reading = [&](const std::string& text) {
    write_file(folder / "tokenizer.json", text);
    return [&] { Tokenizer::read(folder / "tokenizer.json"); };
  };
  Json definition = letter_tokenizer();
  definition["model"]["vocab"]["a"] = -1;
  EXPECT_THAT(reading(definition.dump()), FailsNaming("-1 is not a token's id"));
  definition = letter_tokenizer();
  definition["pre_tokenizer"] = {
      {"type", "Split"}, {"behavior", "Isolated"}, {"pattern", {{"Regex", "\\C"}}}};
  EXPECT_THAT(reading(definition.dump()), FailsNaming("not a regular expression"));
  EXPECT_THAT(
      reading(R"({"model": {"type": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}}"),
      FailsNaming("nested"));
}

}  // namespace
}  // namespace blindspot
