#include "models/language/rephraser.h"

#include <gmock/gmock.h>

#include "core/team.h"
#include "nn/devices_test.h"
#include "testing/ranks.h"
#include "testing/support.h"
#include "testing/tokenizer.h"

namespace blindspot {
namespace {

std::vector<std::string> all_conditions() {
  std::vector<std::string> names;
  names.reserve(kConditions.size());
  for (const Condition condition : kConditions) names.emplace_back(to_string(condition));
  return names;
}

/// A folder with a random two-layer Llama that reads letter by letter.
void write_tiny_model(const fs::path& folder) {
  const nn::DecoderConfig config = {.vocabulary = 98,
                                    .width = 32,
                                    .inner_width = 48,
                                    .layers = 2,
                                    .heads = 4,
                                    .key_heads = 2,
                                    .head_width = 8};
  torch::manual_seed(1);
  nn::Weights weights;
  const nn::Decoder decoder(config, [&](const std::string& name, at::IntArrayRef shape) {
    return weights.tensors[name] = shape.size() == 1 ? torch::ones(shape) : 0.1 * torch::randn(shape);
  });
  nn::write_weights(folder / "model.safetensors", weights);
  write_file(folder / "config.json", pretty({{"model_type", "llama"},
                                             {"vocab_size", config.vocabulary},
                                             {"hidden_size", config.width},
                                             {"intermediate_size", config.inner_width},
                                             {"num_hidden_layers", config.layers},
                                             {"num_attention_heads", config.heads},
                                             {"num_key_value_heads", config.key_heads},
                                             {"rms_norm_eps", config.norm_epsilon}}));
  write_file(folder / "tokenizer.json", pretty(letter_tokenizer()));
  write_file(folder / "tokenizer_config.json", pretty({{"chat_template", "<|im_start|>"}}));
}

std::vector<RewriteRequest> requests(int count, const std::string& condition, int first_seed = 0) {
  std::vector<RewriteRequest> made;
  for (int i = first_seed; i < first_seed + count; ++i)
    made.push_back({fmt::format("{} cars.", i), condition, static_cast<std::uint64_t>(i)});
  return made;
}

double share_with(const Rewrites& rewrites, const std::string& word) {
  const auto all = rewrites.prompts | std::views::join;
  return 1.0 * std::ranges::count_if(all, [&](const std::string& text) { return text.contains(word); }) /
         std::ranges::distance(all);
}

class TinyRephraser : public testing::Test {
 protected:
  TinyRephraser() { write_tiny_model(folder / "model"); }

  NativeRephraser load(bool free = false) {
    return {{.model = folder / "model",
             .instruction = "Vary it.",
             .conditions = {"fog", "blur", "glare"},
             .classes = {"car", "bus"},
             .free = free},
            device,
            progress};
  }

  TempFolder folder;
  Progress progress;
  torch::Device device = torch::kCPU;
};

class RephraserOnDevice : public TinyRephraser, public testing::WithParamInterface<torch::Device> {
 protected:
  RephraserOnDevice() { device = GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Each, RephraserOnDevice, testing::ValuesIn(nn::test_devices()));

TEST(Wording, SaysWhatTheRendererReads) {
  const Tokenizer tokenizer(letter_tokenizer());
  const std::vector<std::string> classes = {"bus", "traffic light", "Platelets", "snow plough", "--"};
  const Wording wording({.conditions = all_conditions(), .classes = classes}, tokenizer);
  Random random(1);
  std::set<int> added;
  for (const std::string& main : all_conditions()) {
    for (int i = 0; i < 40; ++i) {
      const std::string text = wording.grammar(main).draw(random);
      const Scene scene = parse_prompt(text, classes);
      EXPECT_TRUE(wording.valid(text, main)) << text;
      EXPECT_EQ(scene.conditions.size() + scene.additions.size(), 1 + std::ranges::count(text, ',')) << text;
      for (const auto& [condition, strength] : scene.conditions) EXPECT_NE(strength, Strength::any) << text;
      for (const Addition& addition : scene.additions) added.insert(addition.label);
    }
  }
  EXPECT_THAT(added, testing::ElementsAre(0, 1, 2, 3));
}

TEST(Wording, RejectsWhatMissesTheRequest) {
  const Wording wording({.conditions = {"fog"}}, Tokenizer(letter_tokenizer()));
  EXPECT_TRUE(wording.valid("A rainy street in the mist.", "rain"));
  for (const char* text :
       {"A misty street.", "Rain at night.", "No rain.", "Rain.\nHope that helps!", "Rain \xff"}) {
    EXPECT_FALSE(wording.valid(text, "rain")) << text;
  }
  EXPECT_FALSE(wording.valid("A street.", ""));
  EXPECT_THAT([&] { wording.grammar("hail"); }, FailsNaming("hail"));
}

TEST(Wording, HasWordsWhenEveryConditionIsForbidden) {
  const Wording wording({}, Tokenizer(letter_tokenizer()));
  Random random(1);
  EXPECT_TRUE(wording.valid(wording.grammar("").draw(random), ""));
  EXPECT_FALSE(wording.valid("Rain.", ""));
}

TEST_P(RephraserOnDevice, KeepsToTheMainConditionAndTheAllowedOnes) {
  const Rewrites rewrites = load().rewrite(requests(8, "rain"), {}, {}, progress);
  EXPECT_EQ(rewrites.drawn, 40);
  EXPECT_EQ(rewrites.invalid, 0);
  EXPECT_EQ(share_with(rewrites, " rain"), 1);
  EXPECT_GT(share_with(rewrites, "fog"), 0);
  EXPECT_EQ(share_with(rewrites, "night"), 0);
}

TEST_F(TinyRephraser, BatchingChangesNoRewrite) {
  const NativeRephraser rephraser = load();
  const auto all = requests(40, "");
  const Rewrites together = rephraser.rewrite(all, {}, {}, progress);
  for (const std::size_t i : {0, 17, 39}) {
    EXPECT_EQ(rephraser.rewrite({&all[i], 1}, {}, {}, progress).prompts[0], together.prompts[i]);
  }
  EXPECT_NE(together.prompts[0], together.prompts[1]);
}

TEST_F(TinyRephraser, ANarrowNucleusLeavesOneRewrite) {
  const auto prompts = load().rewrite(requests(1, ""), {}, {.top_p = 0.01}, progress).prompts[0];
  EXPECT_EQ(std::ranges::count(prompts, prompts[0]), 5);
}

TEST_F(TinyRephraser, GibberishIsRetriedAndThenLeftOut) {
  const Rewrites rewrites = load(/*free=*/true).rewrite(requests(1, "rain"), {}, {.count = 2}, progress);
  EXPECT_THAT(rewrites.prompts[0], testing::IsEmpty());
  EXPECT_GT(rewrites.drawn, 2);
  EXPECT_EQ(rewrites.invalid, rewrites.drawn);
}

TEST_P(RephraserOnDevice, PreferredWordsBecomeMoreFrequent) {
  const NativeRephraser rephraser = load();
  const TuneOptions options = {.shape = {.layers = 1}, .epochs = 4, .batch = 4, .learning_rate = 0.005};
  const TuneSummary warm = rephraser.warm_up(requests(12, "rain"), {}, folder / "warm", options, progress);
  EXPECT_LT(warm.losses.back(), warm.losses.front());

  std::vector<PreferencePair> pairs;
  const auto asked = requests(16, "rain");
  const Rewrites drawn = rephraser.rewrite(asked, folder / "warm", {.count = 10}, progress);
  const auto is_heavy = [](const std::string& text) { return text.starts_with("Heavy"); };
  for (std::size_t i = 0; i < asked.size(); ++i) {
    const auto [rejected, chosen] = std::ranges::minmax(drawn.prompts[i], {}, is_heavy);
    if (is_heavy(chosen) && !is_heavy(rejected))
      pairs.push_back({"", rewrite_message(asked[i]), "rain", chosen, rejected});
  }
  const TuneSummary tuned = rephraser.tune(pairs, folder / "warm", folder / "tuned", options, progress);
  EXPECT_LT(tuned.losses.back(), std::log(2));

  const auto held_out = requests(20, "rain", 100);
  EXPECT_GT(share_with(rephraser.rewrite(held_out, folder / "tuned", {}, progress), "Heavy"),
            share_with(rephraser.rewrite(held_out, folder / "warm", {}, progress), "Heavy") + 0.25);
  EXPECT_THAT([&] { rephraser.tune(pairs, {}, folder / "warm", options, progress); },
              FailsNaming("already holds"));
}

TEST_F(TinyRephraser, TunesOnThreeRanksAsOnOne) {
  if (!on_ranks(3)) return;
  const NativeRephraser rephraser = load();
  const auto asked = requests(10, "rain");
  std::vector<PreferencePair> pairs;
  for (const auto& two : rephraser.rewrite(asked, {}, {.count = 2}, progress).prompts)
    pairs.push_back({"", rewrite_message(asked[pairs.size()]), "rain", two.at(0), two.at(1)});
  const auto losses = [&](const std::string& name) {
    TuneOptions options = {.shape = {.layers = 1}, .epochs = 3, .batch = 2};  // One rank has no part.
    std::vector<double> all = rephraser.warm_up(asked, {}, folder / name / "warm", options, progress).losses;
    options.batch = 5;
    std::ranges::copy(rephraser.tune(pairs, {}, folder / name / "tuned", options, progress).losses,
                      std::back_inserter(all));
    return all;
  };
  const std::vector<double> alone = team().ask_leader([&] { return losses("one"); });
  EXPECT_THAT(losses("three"), testing::Pointwise(testing::DoubleNear(1e-5), alone));
}

TEST_P(RephraserOnDevice, ScoresAreTheChancesOfBeingWritten) {
  const NativeRephraser rephraser = load();
  const auto asked = requests(1, "rain");
  constexpr int kDraws = 1500;
  const auto prompts = rephraser.rewrite(asked, {}, {.count = kDraws}, progress).prompts[0];
  const std::array texts = {"Heavy rain.", "Light rain."};
  const nn::Example example = rephraser.example({"", rewrite_message(asked[0]), "rain", texts[0], texts[1]});
  const nn::Tensor chances =
      nn::ScoringBatch(rephraser.decoder(), {&example, 1}, 1).log_probabilities({}).exp();
  for (int i = 0; i < 2; ++i) {
    const double expected = kDraws * chances[i].item<double>();
    EXPECT_NEAR(std::ranges::count(prompts, texts[i]), expected, 3 * std::sqrt(expected));
  }
}

TEST_F(TinyRephraser, NamesWhatItCannotRun) {
  const std::vector<RewriteRequest> endless = {{.caption = std::string(2000, 'a')}};
  EXPECT_THAT([&] { load().rewrite(endless, {}, {}, progress); }, FailsNaming("the limit is 1024"));
  EXPECT_THAT([&] { load().rewrite({}, folder / "absent", {}, progress); },
              FailsNaming("adapter_config.json"));
  write_file(folder / "model/config.json", R"({"model_type": "gpt2"})");
  EXPECT_THAT([&] { load(); }, FailsNaming("config.json: the model is of type gpt2"));
}

}  // namespace
}  // namespace blindspot
