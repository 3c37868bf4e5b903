#include "cli/config.h"

#include "testing/support.h"

namespace blindspot {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A command with an option of each kind, under the name of one that the presets know.
struct Parsed {
  explicit Parsed(const std::string& arguments) {
    CLI::App app;
    app.option_defaults()->always_capture_default();
    for (const char* other : {"eval", "grow"}) app.add_subcommand(other);
    CLI::App& command = *app.add_subcommand("train");
    command.add_option("DATA", data)->required();
    command.add_option("--device", device);
    command.add_option("--weights", weights)->excludes(command.add_option("--model", model));
    command.add_option("--dry-rounds", rounds)->check(CLI::Range(1, 9));
    command.add_option("--want", wanted)->delimiter(',');
    command.add_flag("--free", free);
    command.add_flag("!--no-mirror", mirror);
    add_config_options(app, [&](const CLI::App&, const std::string& text) { saved = text; });
    app.parse("train " + arguments);
  }
  bool operator==(const Parsed&) const = default;

  std::string data, device = "auto", model = "usual", weights, saved;
  int rounds = 1;
  std::vector<std::string> wanted;
  bool free = false, mirror = true;
};

class Config : public testing::Test {
 protected:
  Parsed parse(std::string_view text, const std::string& arguments = "") const {
    write_file(folder / "mine.yaml", text);
    return Parsed(fmt::format("--config {} {}", (folder / "mine.yaml").string(), arguments));
  }
  TempFolder folder;
};

TEST_F(Config, SetsOptionsOfEveryKind) {
  const Parsed parsed = parse(
      "\xEF\xBB\xBF"
      "data: my set\r\ndry_rounds: 2\r\nwant: [night, 'fog,rain']\r\nfree: yes\r\n--no-mirror: true\r\n");
  EXPECT_EQ(parsed.data, "my set");
  EXPECT_EQ(parsed.rounds, 2);
  EXPECT_THAT(parsed.wanted, ElementsAre("night", "fog", "rain"));
  EXPECT_TRUE(parsed.free);
  EXPECT_FALSE(parsed.mirror);
  EXPECT_TRUE(parse("no-mirror: false", "d").mirror);
  EXPECT_EQ(parse("", "d").data, "d");
}

TEST_F(Config, FlagsOverruleASectionThatTheRestAndThatThePreset) {
  EXPECT_EQ(parse("{preset: cpu}", "d").device, "cpu");
  EXPECT_EQ(parse("{device: a}", "d --preset cpu").device, "a");
  EXPECT_EQ(parse("{device: }", "d --preset cpu").device, "auto");
  EXPECT_EQ(parse("{device: a, train: {device: b}, eval: {split: val}}", "d").device, "b");
  EXPECT_EQ(parse("{train: {device: b}}", "d --device c").device, "c");
  EXPECT_THAT(parse("want: [night]", "d --want fog").wanted, ElementsAre("fog"));
  EXPECT_FALSE(parse("free: true", "d --free=false").free);
  EXPECT_EQ(parse("model: large", "d --weights w").model, "usual");
}

TEST_F(Config, WhatIsSavedGivesTheSameOptions) {
  for (const char* data : {"plain", "'a: #b'", "null", "'{data} \"x\"'", "~"}) {
    const Parsed parsed =
        parse("{free: true, want: [a, b]}", fmt::format("{} --preset cpu --no-mirror", data));
    EXPECT_TRUE(parse(parsed.saved) == parsed) << parsed.saved;
    EXPECT_THAT(parsed.saved, HasSubstr("\ndevice: cpu\n"));
    EXPECT_THAT(parsed.saved, HasSubstr("\n# dry-rounds: 1\n"));
  }
}

TEST_F(Config, NoServersSecretIsSaved) {
  for (const auto& [typed, saved] : std::map<std::string, std::string>{
           {"http://me:secret@localhost/v1?key=secret#m", "http://localhost/v1#m"},
           {"HTTPS://me:se@cret@host", "HTTPS://host"},
           {"localhost:8000/v1?token=secret", "localhost:8000/v1"},
           {"localhost:8000#key=sk-secret,m,login=me:secret", "localhost:8000#m"},
           {"localhost:8000#m,key=PATH", "localhost:8000#m,key=PATH"}}) {
    EXPECT_THAT(Parsed("d --model " + typed).saved, HasSubstr("\nmodel: " + saved + '\n'));
  }
}

TEST_F(Config, FaultsAreNamed) {
  for (const auto& [text, named] : std::map<std::string, std::string>{{"modle: a", "did you mean model?"},
                                                                      {"{model: a, model: b}", "twice"},
                                                                      {"free: maybe", "true or false"},
                                                                      {"want: [[a]]", "list of values"},
                                                                      {"just words", "rounds: 2"},
                                                                      {"model: [a", "mine.yaml"},
                                                                      {"config: other.yaml", "config"},
                                                                      {"format: 2", "format 2"}}) {
    EXPECT_THAT([&] { parse(text, "d"); }, FailsNaming(named));
  }
  EXPECT_THROW(parse("dry-rounds: 10", "d"), CLI::ValidationError);
  EXPECT_THROW(parse("preset: tpu", "d"), CLI::ValidationError);
  EXPECT_THROW(parse("{model: a, weights: b}", "d"), CLI::ExcludesError);
}

}  // namespace
}  // namespace blindspot
