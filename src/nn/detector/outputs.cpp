#include "nn/detector/outputs.h"

namespace blindspot::nn {

Tensor anchors_of(const std::vector<Grid>& grids) {
  std::vector<float> values;
  for (const Grid& grid : grids) {
    const float stride = grid.stride;
    for (int row = 0; row < grid.rows; ++row) {
      for (int column = 0; column < grid.columns; ++column) {
        values.insert(values.end(), {(column + 0.5F) * stride, (row + 0.5F) * stride, stride});
      }
    }
  }
  return torch::tensor(values).view({-1, 3});
}

Tensor decode_boxes(const Tensor& sides, const Tensor& anchors) {
  const Tensor strides =
      sides.unflatten(-1, {4, kBins}).softmax(-1).matmul(torch::arange(kBins, sides.options()));
  const Tensor distances = strides * anchors.narrow(-1, 2, 1);
  const Tensor centres = anchors.narrow(-1, 0, 2);
  return torch::cat({centres - distances.narrow(-1, 0, 2), centres + distances.narrow(-1, 2, 2)}, -1);
}

}  // namespace blindspot::nn
