#include "models/detector/tiles.h"

#include <gmock/gmock.h>

#include "models/detector/batch.h"

namespace blindspot {
namespace {

/// Stands for a network in which each anchor sees 32 pixels beyond its cell.
nn::Outputs blurred(const nn::Tensor& bytes) {
  nn::Outputs outputs;
  std::vector<nn::Tensor> levels;
  for (const int stride : {8, 16, 32}) {
    const nn::Tensor map = torch::avg_pool2d(to_images(bytes), stride + 64, stride, 32);
    outputs.grids.emplace_back(map.size(2), map.size(3), stride);
    levels.push_back(map.permute({0, 2, 3, 1}).flatten(1, 2));
  }
  outputs.sides = torch::cat(levels, 1);
  outputs.logits = outputs.sides.narrow(2, 0, 1) * 2;
  return outputs;
}

TEST(Tiles, GiveWhatTheWholePictureWould) {
  for (const auto& [height, width] : {std::pair(352, 416), std::pair(96, 544), std::pair(224, 32)}) {
    torch::manual_seed(0);
    const nn::Tensor bytes = torch::randint(256, {2, height, width, 3}, torch::kUInt8);
    const nn::Outputs tiled = look_in_tiles(bytes, 192, 32, [](const nn::Tensor& tile) {
      EXPECT_LE(std::max(tile.size(1), tile.size(2)), 192);
      return blurred(tile);
    });
    const nn::Outputs whole = blurred(bytes);
    EXPECT_TRUE(tiled.sides.allclose(whole.sides)) << height;
    EXPECT_TRUE(tiled.logits.allclose(whole.logits)) << height;
  }
}

}  // namespace
}  // namespace blindspot
