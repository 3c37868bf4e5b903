#include "nn/diffusion/schedule.h"

#include <gtest/gtest.h>

namespace blindspot::nn {
namespace {

TEST(Schedule, AMisjudgedImageCostsWhatItsFlowWould) {
  const auto predicting = [](const char* type) {
    return Schedule(Config{{{"_class_name", "FlowMatchEulerDiscreteScheduler"}, {"prediction_type", type}}});
  };
  const Tensor image = torch::tensor(0.5), guess = torch::tensor(0.6), epsilon = torch::tensor(-1.0);
  for (const double noise : {0.25, 0.5, 1.0}) {
    const Level level = {.signal = 1 - noise, .noise = noise};
    const Tensor guessed_epsilon = (level.mix(image, epsilon) - level.signal * guess) / noise;
    const auto cost = [&](const Schedule& schedule) {
      const Tensor error =
          schedule.target(guess, guessed_epsilon, level) - schedule.target(image, epsilon, level);
      return schedule.error_scale(level) * error.abs().item<double>();
    };
    EXPECT_NEAR(cost(predicting("sample")), cost(predicting("flow_prediction")), 1e-5) << noise;
  }
  EXPECT_TRUE(std::isfinite(predicting("sample").error_scale({})));
}

}  // namespace
}  // namespace blindspot::nn
