#include "nn/weights.h"

#include "nn/optimiser.h"
#include "testing/support.h"

namespace blindspot::nn {
namespace {

TEST(Weights, SurviveAFile) {
  const TempFolder folder;
  const Weights weights{{{"a", torch::randn({2, 3, 4, 5}).contiguous(torch::MemoryFormat::ChannelsLast)},
                         {"b", torch::arange(3).to(torch::kBFloat16)},
                         {"scalar", torch::tensor(7)},
                         {"none", torch::empty({0, 2})}},
                        {{"key", "value"}}};
  write_weights(folder / "w.safetensors", weights);
  const Weights read = read_weights(folder / "w.safetensors");
  EXPECT_EQ(read.metadata, weights.metadata);
  for (const auto& [name, tensor] : weights.tensors) EXPECT_TRUE(read.at(name).equal(tensor)) << name;
  EXPECT_THAT([&] { read.at("a", {2, 3}); }, FailsNaming("a has the shape [2, 3, 4, 5]"));
}

TEST(Weights, AFileCutAnywhereIsRefusedByName) {
  const TempFolder folder;
  write_weights(folder / "w.safetensors", {{{"a", torch::randn({2, 3})}}});
  const std::string bytes = read_file(folder / "w.safetensors");
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    write_file(folder / "cut.safetensors", bytes.substr(0, length));
    EXPECT_THAT([&] { read_weights(folder / "cut.safetensors"); }, FailsNaming("cut.safetensors")) << length;
  }
}

TEST(AdamW, FollowsItsEquationsAfterClipping) {
  const Tensor parameter = torch::tensor({1.F, -2.F}).requires_grad_();
  AdamW optimiser({{.parameters = {parameter}, .weight_decay = 0.1}}, {.max_norm = 1});
  Tensor expected = parameter.detach().clone(), mean = torch::zeros(2), square = torch::zeros(2);
  int step = 0;
  for (const Tensor& gradient : {torch::tensor({30.F, 40.F}), torch::tensor({-0.1F, 0.2F})}) {
    (parameter * gradient).sum().backward();
    optimiser.step(0.1);

    const Tensor clipped = gradient / gradient.norm().clamp_min(1);
    mean = 0.9 * mean + 0.1 * clipped;
    square = 0.999 * square + 0.001 * clipped.square();
    ++step;
    expected = expected * (1 - 0.1 * 0.1) -
               0.1 * mean / (1 - std::pow(0.9, step)) / (square / (1 - std::pow(0.999, step))).sqrt();
    EXPECT_TRUE(parameter.allclose(expected, 1e-5)) << step;
    EXPECT_FALSE(parameter.grad().defined());
  }
}

}  // namespace
}  // namespace blindspot::nn
