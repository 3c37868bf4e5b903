#include "models/detector/tiles.h"

namespace blindspot {
namespace {

/// Along one axis: what a tile shows, and the core within it that it answers for.
struct Stretch {
  int first, length, core_first, core_length;
};

std::vector<Stretch> stretches(int whole, int side, int margin) {
  const int most = std::max(side - 2 * margin, 2 * margin);
  const int count = whole <= side ? 1 : (whole + most - 1) / most;
  const int step = (whole / 32 + count - 1) / count * 32;
  std::vector<Stretch> all;
  for (int core = 0; core < whole; core += step) {
    const int first = std::max(0, core - margin), end = std::min(whole, core + step + margin);
    all.push_back({first, end - first, core, std::min(step, whole - core)});
  }
  return all;
}

/// The cells of one level that lie in a rectangle of pixels, as a view of [count, anchors, values].
nn::Tensor cells(const nn::Tensor& values, const std::vector<nn::Grid>& grids, std::size_t level, int top,
                 int height, int left, int width) {
  std::int64_t before = 0;
  for (std::size_t i = 0; i < level; ++i) before += grids[i].rows * grids[i].columns;
  const auto [rows, columns, stride] = grids[level];
  return values.narrow(1, before, rows * columns)
      .unflatten(1, {rows, columns})
      .narrow(1, top / stride, height / stride)
      .narrow(2, left / stride, width / stride);
}

nn::Outputs room_for(const nn::Outputs& tile, int height, int width) {
  nn::Outputs whole;
  std::int64_t anchors = 0;
  for (const nn::Grid& grid : tile.grids) {
    whole.grids.emplace_back(height / grid.stride, width / grid.stride, grid.stride);
    anchors += whole.grids.back().rows * whole.grids.back().columns;
  }
  whole.sides = torch::empty({tile.sides.size(0), anchors, tile.sides.size(2)});
  whole.logits = torch::empty({tile.logits.size(0), anchors, tile.logits.size(2)});
  return whole;
}

}  // namespace

nn::Outputs look_in_tiles(const nn::Tensor& bytes, int side, int margin, const LookAt& look) {
  const int height = bytes.size(1), width = bytes.size(2);
  if (std::max(height, width) <= side) return look(bytes);

  nn::Outputs whole;
  for (const Stretch& y : stretches(height, side, margin)) {
    for (const Stretch& x : stretches(width, side, margin)) {
      const nn::Outputs tile =
          look(bytes.narrow(1, y.first, y.length).narrow(2, x.first, x.length).contiguous());
      if (whole.grids.empty()) whole = room_for(tile, height, width);
      for (std::size_t level = 0; level < tile.grids.size(); ++level) {
        for (const auto values : {&nn::Outputs::sides, &nn::Outputs::logits}) {
          cells(whole.*values, whole.grids, level, y.core_first, y.core_length, x.core_first, x.core_length)
              .copy_(cells(tile.*values, tile.grids, level, y.core_first - y.first, y.core_length,
                           x.core_first - x.first, x.core_length));
        }
      }
    }
  }
  return whole;
}

}  // namespace blindspot
