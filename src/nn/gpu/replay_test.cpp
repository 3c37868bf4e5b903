#include "nn/gpu/replay.h"

#include <gtest/gtest.h>

#include "nn/devices_test.h"

namespace blindspot::nn {
namespace {

TEST(Replay, DoesTheWorkOnceForEachCallWhateverTheShapes) {
  for (const torch::Device device : test_devices()) {
    const Tensor total = torch::zeros({}, device);
    const Work add = replayed([&](const auto& inputs) { return total.add_(inputs[0].sum()) * 2; }, device);
    std::vector<Tensor> results;
    for (const int length : {1, 1, 3, 1, 3, 3})
      results.push_back(add({torch::full({length}, 1.0 + results.size())}));
    EXPECT_TRUE(torch::stack(results).cpu().equal(2 * torch::tensor({1., 3., 12., 16., 31., 49.}))) << device;
  }
}

}  // namespace
}  // namespace blindspot::nn
