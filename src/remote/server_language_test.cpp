#include "core/base64.h"
#include "dataset/image.h"
#include "remote/servers.h"
#include "remote/stand_in_test.h"

namespace blindspot {
namespace {

using enum StandIn::Fault;
using testing::ElementsAre;

/// Like Ollama, it ignores `n`. It tells an image's width, and answers a text by its seed.
class Chat : public testing::Test {
 protected:
  void SetUp() override {
    setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
    server.get("/v1/models", R"({"data": [{"id": "small"}, {"id": "large:8b"}]})"_json);
    server.post("/v1/chat/completions", [this](const auto& request, auto& response) {
      const Json body = Json::parse(request.body);
      EXPECT_EQ(body.at("model"), "large:8b");
      const Json& content = body.at("messages").back().at("content");
      const std::string text = content.is_string() ? say(body.at("seed")) : look(content);
      ++answered;
      const Json choice{{"message", {{"role", "assistant"}, {"content", text}}},
                        {"finish_reason", text.ends_with('.') ? "stop" : "length"}};
      server.reply(response, {{"choices", Json::array({choice})}});
    });
  }

  static std::string look(const Json& parts) {
    constexpr std::string_view kOpening = "data:image/jpeg;base64,";
    const std::string url = parts.at(0).at("image_url").at("url");
    EXPECT_THAT(url, testing::StartsWith(std::string(kOpening)));
    return fmt::format("<think>Hm.</think>\n{}\n{} wide.", parts.at(1).at("text").get<std::string>(),
                       decode_image(from_base64(url.substr(kOpening.size())), "").cols);
  }
  static std::string say(int seed) {
    return std::array{"Heavy rain.", "Light rain, with fog.", "Rain and snow.", "Rain, and on and on",
                      "Nothing."}[seed % 5];
  }

  TempFolder cache;
  int answered = 0;
  StandIn server;
  Progress progress;
};

TEST_F(Chat, CaptionsThroughFaultsAndAsksNothingTwice) {
  std::vector<cv::Mat> images;
  for (const int width : {30, 40, 2000}) images.push_back(cv::Mat::zeros(20, width, CV_8UC3));
  const auto captioner = server_captioner(server.url() + "#large:8b,parallel=1,timeout=1s", progress);
  server.faults = {too_many, silence, none, internal, internal, internal, internal, half_a_reply};
  EXPECT_THAT([&] { captioner->caption(images, "It is"); }, FailsNaming("answered 500"));
  EXPECT_THAT(captioner->caption(images, "It is"),
              ElementsAre("It is 30 wide.", "It is 40 wide.", "It is 1280 wide."));
  EXPECT_EQ(answered, 4);  // The half reply is asked for again.
}

TEST_F(Chat, RewritesAreValidAndFollowTheirOwnSeeds) {
  const auto rephraser =
      server_rephraser({.model = server.url() + "/v1#model=large:8b", .conditions = {"fog"}}, progress);
  const std::vector<RewriteRequest> requests{{"2 cars.", "rain", 1}, {"1 bus.", "rain", 2}};
  const Rewrites both = rephraser->rewrite(requests, {}, {.count = 10}, progress);
  EXPECT_THAT(std::set(both.prompts[1].begin(), both.prompts[1].end()),
              ElementsAre("Heavy rain.", "Light rain, with fog."));
  EXPECT_EQ(both.drawn, answered);
  EXPECT_EQ(both.drawn - both.invalid, both.prompts[0].size() + both.prompts[1].size());

  fs::remove_all(cache / "blindspot");
  EXPECT_EQ(rephraser->rewrite({&requests[1], 1}, {}, {.count = 10}, progress).prompts[0], both.prompts[1]);
  EXPECT_THAT([&] { rephraser->tune({}, {}, cache / "adapter", {}, progress); },
              FailsNaming("cannot be tuned"));
}

TEST_F(Chat, AsksWhichOfSeveralModels) {
  EXPECT_THAT([&] { server_captioner(server.url(), progress); }, FailsNaming("#MODEL: small, large:8b"));
}

}  // namespace
}  // namespace blindspot
