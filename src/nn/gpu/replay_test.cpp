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

TEST(Replay, GoesOnAfterMemoryRanOutInAnyCall) {
  for (const torch::Device device : test_devices()) {
    for (const int failing : {0, 1}) {
      bool fails = false;
      const Work twice = replayed(
          [&](const auto& inputs) {
            Tensor result = inputs[0] * 2;
            TORCH_CHECK_WITH(OutOfMemoryError, !fails, "out of memory");
            return result;
          },
          device);
      for (int call = 0; call < 5; ++call) {
        const std::vector inputs = {torch::full({1}, 1.0 * call)};
        fails = call == failing;
        if (fails) {
          EXPECT_THROW(twice(inputs), c10::OutOfMemoryError) << device;
        } else {
          EXPECT_EQ(twice(inputs).item<double>(), 2 * call) << device;
        }
      }
    }
  }
}

}  // namespace
}  // namespace blindspot::nn
