#include <torch/utils.h>

#include "core/hash.h"
#include "core/team.h"
#include "dataset/image.h"
#include "models/diffusion/native_painter.h"
#include "models/diffusion/pacing.h"
#include "models/diffusion/tuning.h"
#include "nn/devices_test.h"
#include "testing/ranks.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::Contains;
using testing::HasSubstr;

const cv::Size kSize(16, 16);
const std::map<std::string, cv::Scalar> kColours = {
    {"red", {30, 30, 220}}, {"green", {30, 220, 30}}, {"blue", {220, 30, 30}}};

struct Listener : Progress {
  std::vector<std::string> heard;
  std::size_t stop_at = 0;

  void say(std::string_view message) override { heard.emplace_back(message); }
  void warn(std::string_view message) override { heard.emplace_back(message); }
  void advance(std::string_view task, std::size_t done, std::size_t /*total*/) override {
    if (task == "Tuning the generator" && done == stop_at) throw Error("stopped");
  }
};

cv::Rect half(const std::string& side) {
  return {side == "left" ? 0 : 8, 0, 8, 16};
}

/// Grey pictures, each with one half in a colour.
PainterTuning flags_job(const TempFolder& folder, int steps) {
  PainterTuning job = {
      .model = std::string(kFromScratch), .out = folder / "model", .steps = steps, .batch = 6};
  for (const auto& [name, colour] : kColours) {
    for (const std::string side : {"left", "right"}) {
      cv::Mat pixels(kSize, CV_8UC3, cv::Scalar::all(128));
      pixels(half(side)) = colour;
      const fs::path file = folder / (name + side + ".png");
      write_image(file, pixels);
      job.images.push_back({file, digest(read_file(file)), fmt::format("{} on the {}", name, side)});
    }
  }
  return job;
}

std::vector<cv::Mat> paint(const PainterOptions& options, const std::vector<PaintRequest>& requests,
                           torch::Device device = torch::kCPU) {
  Progress silent;
  std::vector<cv::Mat> pictures(requests.size());
  NativePainter(options, device, silent)
      .paint(requests, [&](std::size_t index, const cv::Mat& pixels) { pictures[index] = pixels; }, silent);
  return pictures;
}

double apart(const cv::Mat& a, const cv::Mat& b) {
  return cv::norm(a, b, cv::NORM_INF);
}

TEST(Diffusion, LearnsFromScratchToFollowPrompts) {
  for (const torch::Device device : nn::test_devices()) {
    const TempFolder folder;
    const PainterTuning job = flags_job(folder, 200);
    Progress silent;
    tune_diffusion(job, device, silent);

    std::vector<PaintRequest> requests;
    requests.reserve(job.images.size());
    for (const CaptionedImage& image : job.images)
      requests.push_back({image.caption, "", kSize, requests.size()});
    const std::vector<cv::Mat> pictures = paint({.model = job.out, .steps = 6}, requests, device);
    double error = 0;
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      const auto nearest = std::ranges::min_element(job.images, {}, [&](const CaptionedImage& image) {
        return cv::norm(read_image(image.image), pictures[i]);
      });
      EXPECT_EQ(nearest->caption, requests[i].prompt) << device;
      error += cv::norm(read_image(nearest->image), pictures[i], cv::NORM_L1) / (3 * kSize.area());
    }
    EXPECT_LT(error / pictures.size(), 24) << device;  // Plain grey is off by 48.
  }
}

TEST(Diffusion, PaintsEachRequestAsIfAloneAtAnySizeAndKeepsWhatAMaskKeeps) {
  const TempFolder folder;
  const PainterTuning job = flags_job(folder, 4);
  Progress silent;
  tune_diffusion(job, torch::kCPU, silent);
  const cv::Size odd(53, 31);
  cv::Mat image(odd, CV_8UC3), mask(odd, CV_8UC1, 255);
  cv::randu(image, 0, 255);
  mask(half("left")) = 0;
  const std::vector<PaintRequest> requests = {{"red", "", kSize, 1},
                                              {"red", "blue", odd, 2, image, mask},
                                              {"blue", "", kSize, 3},
                                              {"red", "", odd, 4, image, {}, 0.5}};
  for (const torch::Device device : nn::test_devices()) {
    const std::vector<cv::Mat> together = paint({.model = job.out, .steps = 2}, requests, device);
    for (std::size_t i = 0; i < requests.size(); ++i) {
      ASSERT_EQ(together[i].size(), requests[i].size);
      EXPECT_LE(apart(together[i], paint({.model = job.out, .steps = 2}, {requests[i]}, device)[0]), 2)
          << device;
    }
    EXPECT_GT(apart(together[0], together[2]), 2);
    EXPECT_EQ(apart(together[1](half("left")), image(half("left"))), 0);
    EXPECT_GT(apart(together[1], image), 50);
  }
}

TEST(Diffusion, TunesOnTwoRanksAsOnOne) {
  if (!on_ranks(2)) return;
  const TempFolder folder;
  const fs::path common = team().ask_leader([&] { return folder.path(); });
  const auto losses = [&](const char* name) {
    PainterTuning job = flags_job(folder, 5);
    job.out = common / name;
    Progress silent;
    tune_diffusion(job, torch::kCPU, silent);
    return team()
        .ask_leader([&] { return Json::parse(read_file(job.out / kTuningRecord))["losses"]; })
        .get<std::vector<double>>();
  };
  const std::vector<double> alone = team().ask_leader([&] { return losses("one"); });
  EXPECT_THAT(losses("two"), testing::Pointwise(testing::DoubleNear(1e-5), alone));
}

TEST(Diffusion, ResumesATuningToTheSameResult) {
  const TempFolder folder;
  PainterTuning job = flags_job(folder, 3);
  Progress silent;
  tune_diffusion(job, torch::kCPU, silent);
  job.model = job.out;
  job.batch = 2;
  const auto fingerprint = [&](const fs::path& model) {
    return NativePainter({.model = model}, torch::kCPU, silent).fingerprint();
  };
  using Method = PainterTuning::Method;
  using Optimiser = PainterTuning::Optimiser;
  for (const auto& [method, optimiser] : {std::pair(Method::lora, Optimiser::adamw),
                                          {Method::lokr, Optimiser::prodigy},
                                          {Method::all, Optimiser::adamw}}) {
    const TempFolder outs;
    job.method = method;
    job.optimiser = optimiser;
    job.out = outs / "whole";
    tune_diffusion(job, torch::kCPU, silent);

    job.out = outs / "broken";
    Listener listener;
    listener.stop_at = 2;
    EXPECT_THAT([&] { tune_diffusion(job, torch::kCPU, listener, {}); }, FailsNaming("stopped"));
    EXPECT_THAT([&] { fingerprint(job.out); }, FailsNaming("has not finished"));
    tune_diffusion(job, torch::kCPU, listener);
    EXPECT_THAT(listener.heard, Contains(HasSubstr("after step 2")));
    EXPECT_EQ(read_file(job.out / kTuningRecord), read_file(outs / "whole" / kTuningRecord));
    EXPECT_EQ(fingerprint(job.out), fingerprint(outs / "whole"));
    EXPECT_NE(fingerprint(job.out), fingerprint(job.model));
    EXPECT_FALSE(fs::exists(job.out / "unfinished"));

    ++job.seed;
    EXPECT_THAT([&] { tune_diffusion(job, torch::kCPU, silent); }, FailsNaming("other images or options"));
  }
}

TEST(Diffusion, NamesWhatItCannotUse) {
  const TempFolder folder;
  const PainterTuning job = flags_job(folder, 1);
  Progress silent;
  tune_diffusion(job, torch::kCPU, silent);
  const auto with_adapter = [&](const std::string& layer, std::int64_t width) {
    nn::write_weights(folder / "adapter", {{{layer + ".lora_A.weight", torch::ones({1, width})},
                                            {layer + ".lora_B.weight", torch::ones({width, 1})}}});
    paint({.model = job.out, .steps = 1, .adapters = {folder / "adapter"}}, {{"red", "", kSize}});
  };
  const std::string layer = "unet.mid_block.attentions.0.transformer_blocks.0.attn1.to_q";
  with_adapter(layer, 128);
  EXPECT_THAT([&] { with_adapter(layer, 64); }, FailsNaming("to_q has another shape"));
  EXPECT_THAT([&] { with_adapter("lora_unet_double_blocks_0", 4); }, FailsNaming("no layer double_blocks_0"));

  write_file(job.out / "model_index.json", R"({"_class_name": "StableDiffusionXLPipeline"})");
  EXPECT_THAT([&] { paint({.model = job.out}, {}); },
              FailsNaming("StableDiffusionXLPipeline is not supported"));
}

TEST(Diffusion, WarnsOfALicenceBeforeItLooksForWeights) {
  const TempFolder folder;
  write_file(folder / "model_index.json", R"({"_class_name": "FluxPipeline"})");
  write_file(folder / "scheduler/scheduler_config.json", "{}");
  for (const bool dev : {true, false}) {
    write_file(folder / "transformer/config.json", pretty({{"guidance_embeds", dev}}));
    Listener listener;
    EXPECT_THAT([&] { fetch_checkpoint(folder.path(), false, listener); }, FailsNaming("safetensors"));
    EXPECT_THAT(listener.heard, Contains(HasSubstr("non-commercial")).Times(dev ? 1 : 0));
  }
}

TEST(Pacing, HalvesABatchUntilItFits) {
  Listener listener;
  int batch = 12, room = 4;
  const auto work = [&] { TORCH_CHECK_WITH(OutOfMemoryError, batch <= room, "no room"); };
  within_memory(batch, listener, work);
  EXPECT_EQ(batch, 3);
  room = 0;
  EXPECT_THAT([&] { within_memory(batch, listener, work); }, FailsNaming("even one image at a time"));
}

TEST(Pacing, ForetellsOnlyALongTask) {
  for (const std::size_t total : {100, 100'000}) {
    Listener listener;
    Forecast forecast("Painting", total, listener);
    for (int done = 1; done < 20; ++done)
      forecast.advance(done, Forecast::Clock::time_point(std::chrono::seconds(2 * done)));
    EXPECT_THAT(listener.heard, Contains(HasSubstr("Painting will take about")).Times(total > 100 ? 1 : 0));
  }
}

}  // namespace
}  // namespace blindspot
