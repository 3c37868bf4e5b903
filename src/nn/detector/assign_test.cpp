#include "nn/detector/assign.h"

#include <gtest/gtest.h>

#include "core/random.h"
#include "nn/devices_test.h"

namespace blindspot::nn {
namespace {

/// [batch, anchors, 6]: each anchor's quality, that times its class and its box, whatever the rows' order.
Tensor by_anchor(const Assignment& assignment) {
  const Tensor weight = assignment.qualities.unsqueeze(1);
  const Tensor values =
      torch::cat({weight, weight * assignment.labels.unsqueeze(1), weight * assignment.boxes}, 1);
  return torch::zeros({assignment.counted.size(0), assignment.counted.size(1), 6}, values.options())
      .index_put({assignment.images, assignment.anchors}, values)
      .cpu();
}

TEST(Assignment, IsTheSameSparselyAndDensely) {
  const std::vector<Grid> grids{{12, 16, 8}, {6, 8, 16}, {3, 4, 32}};
  const Tensor anchors = anchors_of(grids, torch::kCPU);
  for (int seed = 0; seed < 10; ++seed) {
    at::manual_seed(seed);
    Random random(seed);
    std::vector<std::vector<Target>> labels(4);
    for (int i = 0; i < 6 * seed; ++i) {
      const float x = random.uniform(0, 100), y = random.uniform(0, 70);
      const float width = random.log_uniform(3, 80), height = random.log_uniform(3, 80);
      labels[random.index(3)].push_back({{x, y, x + width, y + height}, i % 3, random.chance(0.2)});
    }
    const Tensor targets = pack_targets(labels);
    const Tensor sides = torch::randn({4, anchors.size(0), 4 * kBins}) - torch::arange(kBins).repeat(4) / 2;
    const Tensor boxes = decode_boxes(sides, anchors), logits = torch::randn({4, anchors.size(0), 3});

    const Assignment sparse = assign_sparsely(boxes, logits, grids, targets);
    EXPECT_EQ(sparse.qualities.sum().item<float>() > 0, seed > 0);
    for (const torch::Device device : test_devices()) {
      const Assignment dense =
          assign_densely(boxes.to(device), logits.to(device), anchors.to(device), targets.to(device));
      EXPECT_TRUE(by_anchor(dense).allclose(by_anchor(sparse), 1e-3, 1e-4)) << seed << device;
      EXPECT_TRUE(dense.counted.cpu().equal(sparse.counted)) << seed << device;
    }
  }
}

}  // namespace
}  // namespace blindspot::nn
