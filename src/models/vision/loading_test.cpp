#include <gtest/gtest.h>

#include "core/team.h"
#include "models/vision/configs.h"
#include "models/vision/vision.h"
#include "nn/devices_test.h"
#include "roles/models.h"
#include "testing/support.h"

namespace blindspot {
namespace {

/// A folder with a DINOv2 of random weights.
class VisionFolder : public testing::Test {
 protected:
  void SetUp() override {
    nn::Weights weights;
    const nn::Vit made(nn::Scope(weights, torch::kCPU).creating(0),
                       vit_config(nn::VitConfig::Family::dinov2, config));
    nn::write_weights(folder / "model.safetensors", weights);
    write_configs();
  }

  void write_configs() const {
    write_file(folder / "config.json", config.dump());
    write_file(folder / "preprocessor_config.json", processor.dump());
  }

  Json config = {{"model_type", "dinov2"}, {"hidden_size", 16},        {"mlp_ratio", 2},
                 {"hidden_act", "gelu"},   {"num_attention_heads", 2}, {"num_hidden_layers", 2},
                 {"patch_size", 4},        {"image_size", 24}};
  Json processor = {
      {"image_mean", {0.5, 0.5, 0.5}}, {"image_std", {0.2, 0.2, 0.2}}, {"size", 20}, {"crop_size", 16}};
  TempFolder folder;
  std::string name = folder.path();
  std::unique_ptr<Models> models{blindspot_open_models({.device = "cpu"}, team())};
  Progress quiet;
};

TEST_F(VisionFolder, ImagesOfAnyShapeAreEmbeddedAloneAsInABatch) {
  cv::Mat whole(60, 5000, CV_8UC3);
  cv::RNG(0).fill(whole, cv::RNG::UNIFORM, 0, 256);
  const std::vector<cv::Mat> images = {whole, whole({0, 0, 1, 1}), whole.row(3), whole({9, 9, 30, 50}),
                                       whole.col(7)};
  for (const torch::Device device : nn::test_devices()) {
    const auto embedder = load_image_embedder(name, device, quiet);
    const cv::Mat rows = embedder->embed(images);
    ASSERT_EQ(rows.size(), cv::Size(16, images.size()));
    for (int i = 0; i < rows.rows; ++i) {
      EXPECT_NEAR(cv::norm(rows.row(i)), 1, 1e-5);
      EXPECT_LT(cv::norm(rows.row(i), embedder->embed(std::array{images[i].clone()})), 1e-4);
    }
    EXPECT_GT(cv::norm(rows.row(0), rows.row(1)), 1e-3);
    EXPECT_TRUE(embedder->embed({}).empty());
  }
}

TEST_F(VisionFolder, AModelOfAnotherRoleIsNamed) {
  EXPECT_THAT([&] { models->captioner(name, quiet); }, FailsNaming("of type dinov2, but a captioner"));
  EXPECT_THAT([&] { models->text_embedder(name, quiet); }, FailsNaming("must be of type bert"));
  EXPECT_THAT([&] { models->labeller(name, quiet); }, FailsNaming("must be of type detr"));
  EXPECT_THAT([&] { models->quality_rater(name, quiet); }, FailsNaming("neither CLIP with a ResNet"));
}

TEST_F(VisionFolder, MissingOrBrokenFilesAreNamed) {
  EXPECT_THAT([&] { models->quality_rater("qualiclip", quiet); }, FailsNaming("as a safetensors file"));
  EXPECT_THAT([&] { models->labeller(folder / "absent.safetensors", quiet); },
              FailsNaming("absent.safetensors"));
  const auto load = [&] {
    write_configs();
    models->image_embedder(name, quiet);
  };
  config["num_hidden_layers"] = 3;
  EXPECT_THAT(load, FailsNaming("has no tensor encoder.layer.2."));
  write_file(folder / "model.safetensors", "a pickle");
  EXPECT_THAT(load, FailsNaming("not a whole safetensors file"));
  processor["crop_size"] = 21;
  EXPECT_THAT(load, FailsNaming("crop_size"));
}

}  // namespace
}  // namespace blindspot
