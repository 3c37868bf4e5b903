#include <gtest/gtest.h>

#include "nn/devices_test.h"
#include "nn/vision/bert.h"
#include "nn/vision/clip_resnet.h"
#include "nn/vision/clip_text.h"
#include "nn/vision/detr.h"
#include "nn/vision/vit.h"

namespace blindspot::nn {
namespace {

const EncoderConfig kTiny = {.width = 32, .inner_width = 48, .layers = 2, .heads = 2};

void expect_close(const Tensor& actual, const Tensor& expected) {
  ASSERT_EQ(actual.sizes(), expected.sizes());
  EXPECT_LT((actual.cpu() - expected.cpu()).abs().max().item<double>(), 1e-4);
}

Layer seeded(const std::function<Layer(const Scope&)>& make, torch::Device device) {
  Weights weights;
  return make(Scope(weights, device).creating(0));
}

/// On every device, a batch of two gives what each of the two gives alone on the CPU.
void expect_independent_rows(const Tensor& batch, const std::function<Layer(const Scope&)>& make) {
  const Layer plain = seeded(make, torch::kCPU);
  const Tensor expected = torch::cat({plain(batch.slice(0, 0, 1)), plain(batch.slice(0, 1))});
  ASSERT_GT((expected[0] - expected[1]).abs().max().item<double>(), 1e-3);
  for (const torch::Device device : test_devices())
    expect_close(seeded(make, device)(batch.to(device)), expected);
}

Tensor two_images(int height, int width) {
  torch::manual_seed(0);
  return (torch::randn({2, 3, height, width}) + 30 * torch::randn({2, 3, 1, 1}))
      .contiguous(torch::MemoryFormat::ChannelsLast);
}

TEST(Encoder, FirstTokenAloneEqualsThatOfAll) {
  for (const torch::Device device : test_devices()) {
    Weights weights;
    const Encoder encoder(Scope(weights, device).creating(0), kTiny);
    const Tensor states = torch::randn({2, 5, kTiny.width}).to(device);
    expect_close(encoder(states, {.first_only = true}), encoder(states).slice(1, 0, 1));
  }
}

TEST(Bert, PaddingChangesNothing) {
  for (const torch::Device device : test_devices()) {
    Weights weights;
    const Bert bert(Scope(weights, device).creating(0), {kTiny, 20, 8});
    const Tensor padded = torch::tensor({{3, 7, 4, 0, 0}}).to(device), bare = padded.slice(1, 0, 3);
    expect_close(bert(padded, padded > 0).slice(1, 0, 3), bert(bare, bare > 0));
  }
}

TEST(ClipText, RowsAreIndependent) {
  expect_independent_rows(torch::tensor({{1, 5, 19, 19}, {1, 6, 2, 19}}), [](const Scope& scope) -> Layer {
    return [text = ClipText(scope, {kTiny, 20, 8})](const Tensor& tokens) { return text(tokens).pooled; };
  });
}

TEST(Vit, RowsAreIndependent) {
  using enum VitConfig::Family;
  for (const VitConfig::Family family : {clip, dinov2, siglip}) {
    expect_independent_rows(two_images(18, 18),
                            [&](const Scope& scope) { return Vit(scope, {family, kTiny, 4, 24, 18}); });
  }
}

TEST(Detr, RowsAreIndependent) {
  expect_independent_rows(two_images(4, 5),
                          [](const Scope& scope) { return Detr(scope, {kTiny, kTiny, 3, 6, 2}); });
}

TEST(ClipResNet, RowsAreIndependent) {
  expect_independent_rows(two_images(40, 70),
                          [](const Scope& scope) { return clip_resnet(scope, {8, {1, 2, 1, 1}, 16}); });
}

}  // namespace
}  // namespace blindspot::nn
