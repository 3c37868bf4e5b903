#include "nn/detector/outputs.h"

namespace blindspot::nn {

Tensor anchors_of(const std::vector<Grid>& grids, torch::Device device) {
  std::vector<Tensor> levels;
  for (const Grid& grid : grids) {
    const auto centres = [&](int count) { return (torch::arange(count, device) + 0.5) * grid.stride; };
    const std::vector<Tensor> xy = torch::meshgrid({centres(grid.columns), centres(grid.rows)}, "xy");
    levels.push_back(torch::stack({xy[0], xy[1], torch::full_like(xy[0], grid.stride)}, 2).flatten(0, 1));
  }
  return torch::cat(levels);
}

Tensor decode_boxes(const Tensor& sides, const Tensor& anchors) {
  const Tensor strides =
      sides.unflatten(-1, {4, kBins}).softmax(-1).matmul(torch::arange(kBins, sides.options()));
  const Tensor distances = strides * anchors.narrow(-1, 2, 1);
  const Tensor centres = anchors.narrow(-1, 0, 2);
  return torch::cat({centres - distances.narrow(-1, 0, 2), centres + distances.narrow(-1, 2, 2)}, -1);
}

}  // namespace blindspot::nn
