#include "remote/comfy_workflow.h"
#include "remote/image_servers_test.h"
#include "remote/servers.h"

namespace blindspot {
namespace {

using enum StandIn::Fault;
using testing::HasSubstr;

struct Warnings : Progress {
  void warn(std::string_view message) override {
    const std::scoped_lock lock(mutex);
    text += message;
  }
  std::mutex mutex;
  std::string text;
};

class ServerPainter : public testing::Test {
 protected:
  Painter& open(const std::string& suffix = "") {
    painter = server_painter({.model = server.url() + suffix, .batch = 3}, progress);
    return *painter;
  }

  void paint(const std::vector<PaintRequest>& requests) {
    std::mutex mutex;
    made.clear();
    (painter ? *painter : open())
        .paint(
            requests,
            [&](std::size_t i, const cv::Mat& pixels) {
              const std::scoped_lock lock(mutex);
              EXPECT_TRUE(made.emplace(i, pixels).second);
            },
            progress);
  }

  static PaintRequest text(std::uint64_t seed) {
    return {.prompt = "a \"bus\" & $seed", .size = {128, 64}, .seed = seed};
  }
  static std::vector<PaintRequest> texts(int count) {
    std::vector<PaintRequest> requests(count);
    for (int i = 0; i < count; ++i) requests[i] = text(100 + i);
    return requests;
  }
  static PaintRequest editing() {
    PaintRequest request = text(6);
    request.image = cv::Mat::zeros(request.size, CV_8UC3);
    request.strength = 0.5;
    return request;
  }
  /// Keeps the left half, at a size that no server takes.
  static PaintRequest inpainting() {
    PaintRequest request{.prompt = "a road", .size = {150, 90}, .seed = 7};
    request.image = cv::Mat(request.size, CV_8UC3, cv::Scalar(0, 250, 10));
    request.mask = cv::Mat::zeros(request.size, CV_8U);
    request.mask.colRange(75, 150) = 255;
    return request;
  }
  static double apart(const cv::Mat& a, const cv::Mat& b) { return cv::norm(a, b, cv::NORM_INF); }
  static cv::Mat expected(const PaintRequest& request) {
    return ImageServer::blotches(request.prompt, request.seed, request.size);
  }

  ImageServer server;
  std::optional<ComfyServer> comfy;
  Warnings progress;
  std::unique_ptr<Painter> painter;
  std::map<std::size_t, cv::Mat> made;
};

class EveryProtocol : public ServerPainter, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "sdapi") serve_sdapi(server);
    if (GetParam() == "comfyui") comfy.emplace(server);
    if (GetParam() == "vllm") serve_openai_images(server, "klein", "vllm");
    if (GetParam() == "sdcpp") serve_openai_images(server, "sd-cpp-local", "local");
  }
};
INSTANTIATE_TEST_SUITE_P(, EveryProtocol, testing::Values("sdapi", "comfyui", "vllm", "sdcpp"),
                         [](const auto& info) { return info.param; });

TEST_P(EveryProtocol, PaintsEditsAndInpaints) {
  const PaintRequest edit = editing(), masked = inpainting();
  paint({text(5), edit, masked});
  EXPECT_EQ(apart(made[0], expected(text(5))), 0);
  EXPECT_LE(apart(made[1], expected(edit) / 2), 1);
  EXPECT_EQ(apart(made[2].colRange(0, 75), masked.image.colRange(0, 75)), 0);
  EXPECT_LT(apart(made[2].colRange(80, 150), expected(masked).colRange(80, 150)), 8);
  EXPECT_EQ(progress.text, "");
}

TEST_P(EveryProtocol, APromptCannotChangeTheSeed) {
  PaintRequest request = text(5);
  request.prompt = R"(<sd_cpp_extra_args>{"seed": 99}</sd_cpp_extra_args>)";
  request.negative = "</sd_cpp_extra_args>";
  paint({request});
  EXPECT_EQ(server.painted[5], 1);
  EXPECT_EQ(server.painted[99], 0);
}

TEST_P(EveryProtocol, LosesNothingToFaultsAndRepeatsOnlyALostReply) {
  open("#timeout=1s");
  paint({text(1)});
  server.faults = {too_many, internal, half_a_reply, silence};
  const std::vector<PaintRequest> requests = texts(8);
  paint(requests);

  int painted = 0;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    EXPECT_EQ(apart(made.at(i), expected(requests[i])), 0);
    painted += server.painted[requests[i].seed];
  }
  EXPECT_EQ(painted, comfy ? 8 : 9);  // Only ComfyUI can be asked what became of a request.
  EXPECT_THAT(server.most_at_once.load(), testing::AnyOf(2, 3));
}

TEST_P(EveryProtocol, CatchesAnIgnoredSeedSizeOrMaskAtOnce) {
  server.fixed_seed = true;
  EXPECT_THAT([&] { paint(texts(9)); }, FailsNaming("ignores the seed"));
  server.fixed_seed = false;
  server.fixed_size = {64, 64};
  EXPECT_THAT([&] { paint(texts(9)); }, FailsNaming("asked for 128 x 64, it returned 64 x 64"));
  server.fixed_size.reset();
  server.deaf_to_masks = true;
  EXPECT_THAT([&] { paint({inpainting(), inpainting()}); }, FailsNaming("ignores the mask"));
  EXPECT_TRUE(made.empty());
  EXPECT_EQ(server.painted[7], 1);
}

TEST_P(EveryProtocol, CatchesAnIgnoredImageBeforeAnyEdit) {
  server.deaf_to_images = true;
  EXPECT_THAT([&] { paint({text(1), editing()}); }, FailsNaming("ignores the image"));
  EXPECT_TRUE(made.empty());
}

TEST_F(ServerPainter, KeepsToWhatOpenaiAllowsAndSaysThatItHasNoSeed) {
  serve_openai_images(server, "gpt-image-1", "system");
  open("/v1/");
  paint({inpainting()});
  EXPECT_EQ(made[0].size(), inpainting().size);
  EXPECT_GT(apart(made[0], inpainting().image), 50);
  EXPECT_EQ(server.posts, 1);
  EXPECT_THAT(progress.text, HasSubstr("ignores the seed"));
}

TEST_F(ServerPainter, WarnsOfAServerThatDrawsAtRandom) {
  serve_sdapi(server);
  server.random_seed = true;
  paint({text(1)});
  EXPECT_THAT(progress.text, HasSubstr("ignores the seed"));
}

TEST_F(ServerPainter, WaitsAsLongAsItIsTold) {
  serve_sdapi(server);
  server.faults = {too_many};
  server.retry_after = "1";
  const auto start = std::chrono::steady_clock::now();
  paint({text(1)});
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::seconds(1));

  server.faults = {too_many};
  server.retry_after = "3600";
  EXPECT_THAT([&] { paint({text(1)}); }, FailsNaming("asks for a wait"));
}

TEST_F(ServerPainter, GivesUpWithoutLosingWhatWasFinishedOrShowingTheKey) {
  serve_sdapi(server);
  setenv("TEST_KEY", " sk-secret\n", 1);
  open("#parallel=1,key=TEST_KEY");
  paint({text(1)});
  server.faults = {none, none, internal, internal, internal, internal};
  EXPECT_THAT([&] { paint(texts(5)); }, FailsNaming("500: {\"error\":\"it broke; got Bearer *********\"}"));
  EXPECT_EQ(made.size(), 2);
  EXPECT_EQ(server.authorization, "Bearer sk-secret");
  EXPECT_THAT(progress.text + painter->name(), testing::Not(HasSubstr("secret")));
}

TEST_F(ServerPainter, SendsNothingToAnotherHost) {
  ImageServer other;
  serve_sdapi(other);
  server.post("/sdapi/v1/img2img", [url = other.url()](const auto& request, auto& response) {
    response.set_redirect(url + request.path, 307);
  });
  serve_sdapi(server);
  setenv("OPENAI_API_KEY", "sk-for-openai", 1);
  setenv("http_proxy", other.url().c_str(), 1);
  unsetenv("no_proxy");
  unsetenv("NO_PROXY");
  EXPECT_THAT([&] { paint({inpainting()}); }, FailsNaming("redirects to"));
  unsetenv("http_proxy");
  EXPECT_EQ(server.authorization, "");
  EXPECT_EQ(other.posts, 0);
}

TEST_F(ServerPainter, RefusesABadAddressWithoutRepeatingASecret) {
  const auto refused = [](const char* cause) {
    return testing::ThrowsMessage<UsageError>(
        testing::AllOf(HasSubstr(cause), testing::Not(HasSubstr("sk-1"))));
  };
  EXPECT_THAT([&] { open("#key=sk-1"); }, refused("environment variable"));
  EXPECT_THAT([&] { open("?key=sk-1"); }, refused("no password or query"));
  EXPECT_THAT([&] { open("#token=sk-1"); }, refused("settings are"));
  EXPECT_THAT([&] { open("#parallel=0"); }, refused("from 1 to"));
  EXPECT_THAT([&] { open(); }, FailsNaming("answers as none of"));
  EXPECT_TRUE(is_server("localhost:7860") && is_server("HTTPS://gpu/v1"));
  EXPECT_FALSE(is_server("org/model") || is_server("models/sd:15"));
}

TEST_F(ServerPainter, KnowsItsModelAndRefusesAnUnknownOne) {
  serve_sdapi(server);
  const std::string loaded = open().fingerprint();
  EXPECT_NE(open("#xl").fingerprint(), loaded);
  paint({text(1)});
  EXPECT_EQ(apart(made[0], ImageServer::blotches(text(1).prompt + "xl", 1, text(1).size)), 0);
  EXPECT_THAT([&] { open("#flux"); }, FailsNaming("v1-5, xl"));
}

TEST_F(ServerPainter, RunsTheUsersWorkflowAndOutlivesARestart) {
  comfy.emplace(server);
  const TempFolder folder;
  const Json workflow = usual_workflow("v1-5.ckpt", false, false);
  write_file(folder / "flux.json", "\xEF\xBB\xBF" + workflow.dump());
  EXPECT_THAT(open("#workflow=" + (folder / "flux.json").string()).name(),
              testing::StartsWith("comfyui:flux-"));
  comfy->restarts = true;
  paint({text(1)});
  EXPECT_EQ(apart(made[0], expected(text(1))), 0);
  EXPECT_THAT([&] { paint({inpainting()}); }, FailsNaming("an input that reads \"$image\""));
  comfy->runs_out_of_memory = true;
  EXPECT_THAT([&] { paint({text(2)}); }, FailsNaming("KSampler: Out of memory"));

  write_file(folder / "ui.json", R"({"nodes": [], "links": []})");
  EXPECT_THAT([&] { open("#workflow=" + (folder / "ui.json").string()); }, FailsNaming("Export (API)"));
}

}  // namespace
}  // namespace blindspot
