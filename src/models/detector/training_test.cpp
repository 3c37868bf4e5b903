#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "core/team.h"
#include "models/detector/learner.h"
#include "models/detector/native_detector.h"
#include "models/detector/native_trainer.h"
#include "models/detector/starting_point.h"
#include "models/detector/windows.h"
#include "nn/detector/loss.h"
#include "nn/devices_test.h"
#include "nn/layers/conv.h"
#include "testing/ranks.h"
#include "testing/support.h"

namespace blindspot {
namespace {

/// A ResNet of random weights, 16 channels wide and one block to a stage.
void write_small_resnet(const fs::path& folder) {
  nn::Weights weights;
  const nn::Scope scope = nn::Scope(weights, torch::kCPU).creating(0);
  const auto add = [](const nn::Scope& at, const char* conv, const char* norm, const nn::ConvShape& shape) {
    nn::conv(at / conv, shape);
    const nn::BatchNorm made(at / norm, shape.out, {});
  };
  add(scope, "conv1", "bn1", {3, 16, 7});
  for (const char* stage : {"layer1.0", "layer2.0", "layer3.0", "layer4.0"}) {
    add(scope / stage, "conv1", "bn1", {16, 16, 3});
    add(scope / stage, "conv2", "bn2", {16, 16, 3});
    add(scope / stage, "downsample.0", "downsample.1", {16, 16});
  }
  nn::write_weights(folder / "model.safetensors", weights);
}

/// Black images, each with one red or green rectangle.
class Training : public testing::Test {
 protected:
  void SetUp() override {
    Random random(1);
    for (int i = 0; i < 24; ++i) {
      const cv::Rect box(random.index(60), random.index(36), 16 + random.index(18), 16 + random.index(12));
      cv::Mat pixels = cv::Mat::zeros(64, 96, CV_8UC3);
      pixels(box) = i % 2 ? cv::Scalar(0, 255, 0) : cv::Scalar(0, 0, 255);
      samples.push_back({.image = folder / fmt::format("{}.png", i),
                         .width = 96,
                         .height = 64,
                         .objects = {{i % 2, Box(box.x, box.y, box.width, box.height)}}});
      write_image(samples.back().image, pixels);
    }
    write_small_resnet(folder / "resnet");
    job = {.recipe = {.model = folder / "resnet",
                      .size = 96,
                      .window_width = 96,
                      .window_height = 64,
                      .learning_rate = 4e-3,
                      .recolour = false},
           .classes = {"red", "green"},
           .train = std::span(samples).first(16),
           .steps = 8,
           .output = folder / "detector.safetensors"};
  }

  TempFolder folder;
  std::vector<Sample> samples;
  TrainJob job;
  Progress progress;
};

TEST_F(Training, LearnsAndScoresWrongLabelsAsHarder) {
  job.steps = 150;
  job.val = std::span(samples).last(8);
  for (const torch::Device device : nn::test_devices()) {
    EXPECT_GT(native_trainer(device)->train(job, progress).val_ap, 0.5) << device;

    const auto detector = native_detector(read_detector(job.output), device);
    std::vector<Sample> pair(2, samples.back());
    pair[1].objects[0].label = 0;
    const std::vector<double> losses = score_samples(*detector, pair, progress);
    EXPECT_LT(losses[0], losses[1]) << device;
    const auto on_cpu = native_detector(read_detector(job.output), torch::kCPU);
    EXPECT_NEAR(losses[1], score_samples(*on_cpu, std::span(pair).last(1), progress)[0], 1e-3) << device;
  }
}

TEST_F(Training, StopsEarlyWhenValidationStalls) {
  job.steps = 2000;
  job.patience = 2;
  job.val = std::span(samples).last(4);
  EXPECT_LT(native_trainer(torch::kCPU)->train(job, progress).steps, 500);
}

TEST_F(Training, ResumesToTheSameBytes) {
  struct Interruption : Progress {
    void advance(std::string_view, std::size_t done, std::size_t) override {
      ++steps;
      if (done == 5) throw Error("interrupted");
    }
    int steps = 0;
  } interruption;
  const auto trainer = native_trainer(torch::kCPU, std::chrono::seconds(0));
  trainer->train(job, progress);
  const std::string unbroken = read_file(job.output);

  job.output = folder / "resumed.safetensors";
  EXPECT_THROW(trainer->train(job, interruption), Error);
  trainer->train(job, interruption);
  EXPECT_EQ(interruption.steps, 8);
  EXPECT_TRUE(read_file(job.output) == unbroken);
}

TEST_F(Training, GoesOnFromADetectorWithOtherClasses) {
  native_trainer(torch::kCPU)->train(job, progress);
  const nn::Tensor before = read_detector(job.output).weights.at("head.0.to_classes.weight");
  job.start = job.output;
  job.classes = {"blue", "green", "red"};
  const nn::Tensor after =
      starting_point(job, progress).weights.at("head.0.to_classes.weight", {3, before.size(1)});
  EXPECT_TRUE(after[1].equal(before[1]));
  EXPECT_TRUE(after[2].equal(before[0]));
}

TEST_F(Training, WindowsCarryTheirBoxes) {
  job.recipe.mosaic = 0;
  Windows windows(job);
  int checked = 0;
  for (int step = 0; step < 10; ++step) {
    for (const Picture& window : windows.batch(step, {0, 8})) {
      if (window.objects.empty() || window.objects[0].ignore) continue;
      const Object& object = window.objects[0];
      cv::Mat own, blue;
      cv::extractChannel(window.pixels, own, 2 - object.label);
      cv::extractChannel(window.pixels, blue, 0);
      own -= blue;  // Takes away the grey of the padding.
      double full = 0;
      cv::minMaxLoc(own, nullptr, &full);
      const cv::Rect drawn = cv::boundingRect(own > full / 2);
      EXPECT_NEAR(object.box.x, drawn.x, 0.75);
      EXPECT_NEAR(object.box.right(), drawn.br().x, 0.75);
      EXPECT_NEAR(object.box.y, drawn.y, 0.75);
      EXPECT_NEAR(object.box.bottom(), drawn.br().y, 0.75);
      ++checked;
    }
  }
  EXPECT_GT(checked, 50);
}

TEST(IgnoreRegions, AreNeitherRewardedNorPunished) {
  const nn::Outputs outputs{
      torch::zeros({1, 16, 64}), torch::zeros({1, 16, 1}).requires_grad_(), {{4, 4, 8}}};
  const std::vector<std::vector<nn::Target>> left_half{{{.box = {0, 0, 16, 32}, .ignore = true}}};
  nn::detection_loss(outputs, nn::pack_targets(left_half)).of_batch().sum().backward();
  const nn::Tensor gradient = outputs.logits.grad().view({4, 4});
  EXPECT_TRUE((gradient.narrow(1, 0, 2) == 0).all().item<bool>());
  EXPECT_TRUE((gradient.narrow(1, 2, 2) > 0).all().item<bool>());
}

/// Batch norms see one rank's windows, so the single process takes the halves through the network in turn.
TEST_F(Training, AStepOnRanksHasTheLossAndGradientsOfTheWholeBatch) {
  if (!on_ranks(3)) return;  // The third has no windows.
  StoredDetector start = starting_point(job, progress);
  const nn::DetectorNetwork network(nn::Scope(start.weights, torch::kCPU).learning(true).creating(job.seed),
                                    start.architecture, 2);
  Learner learner(job, torch::kCPU, progress);
  Windows windows(job);
  for (int step = 0; step < 2; ++step) {  // Only the second overlaps its sums with the backward pass.
    const nn::Weights before = learner.state().clone();
    std::vector<nn::Tensor> terms, qualities, filters;
    for (const auto& [name, tensor] : start.weights.tensors) {
      tensor.detach().copy_(before.at("live." + name));
      if (tensor.requires_grad() && tensor.dim() > 1) filters.push_back(tensor);
    }
    for (const Portion half : {Portion{0, 4}, Portion{4, 4}}) {
      const Batch batch = to_batch(windows.batch(step, half), torch::kCPU);
      const nn::DetectionLoss loss = nn::detection_loss(network(to_images(batch.bytes)), batch.targets);
      terms.push_back(loss.terms);
      qualities.push_back(loss.qualities);
    }
    const nn::Tensor loss = nn::DetectionLoss{torch::cat(terms), torch::cat(qualities)}.of_batch().sum();
    EXPECT_NEAR(learner.learn(step) / loss.item<double>(), 1, 1e-5);

    // AdamW's mean moves by a tenth of the clipped gradient.
    const nn::Weights after = learner.state();
    std::vector<nn::Tensor> wanted = torch::autograd::grad({loss}, filters), got;
    for (nn::Tensor& gradient : wanted) {
      const std::string mean = fmt::format("optimiser.0.{}.mean", got.size());
      got.push_back((after.at(mean) - 0.9 * before.at(mean)).flatten());
      gradient = gradient.flatten();
    }
    const auto direction = [](const auto& pieces) {
      return torch::cat(pieces) / torch::cat(pieces).to(torch::kFloat64).norm();
    };
    EXPECT_LT((direction(got) - direction(wanted)).norm().item<double>(), 1e-5);
  }
}

TEST_F(Training, OtherFilesAreNoDetectors) {
  EXPECT_THAT([&] { read_detector(folder / "resnet/model.safetensors"); }, FailsNaming("not a detector"));
  nn::write_weights(job.output, {{}, {{"blindspot.detector", R"({"format": 2})"}}});
  EXPECT_THAT([&] { read_detector(job.output); }, FailsNaming("format 2"));
}

}  // namespace
}  // namespace blindspot
