#include "nn/detector/targets.h"

#include <bit>

namespace blindspot::nn {

Tensor pack_targets(std::span<const std::vector<Target>> targets) {
  std::size_t most = 32;
  for (const auto& of_image : targets) most = std::max(most, of_image.size());
  Tensor packed =
      torch::full({std::ssize(targets), static_cast<std::int64_t>(std::bit_ceil(most)), 5}, kNoTarget);
  auto rows = packed.accessor<float, 3>();
  for (int image = 0; image < std::ssize(targets); ++image) {
    for (int slot = 0; const Target& target : targets[image]) {
      float* row = rows[image][slot++].data();
      std::ranges::copy(target.box, row);
      row[4] = target.ignore ? kIgnored : target.label;
    }
  }
  return packed;
}

}  // namespace blindspot::nn
