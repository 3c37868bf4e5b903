#include "nn/diffusion/recompute.h"

#include <torch/autograd.h>
#include <torch/csrc/autograd/functions/utils.h>
#include <torch/utils.h>

namespace blindspot::nn {
namespace {

struct Recomputation : torch::autograd::Node {
  Block block;
  std::vector<Tensor> inputs;

  std::vector<Tensor> apply(std::vector<Tensor>&& gradients) override {
    const torch::AutoGradMode recording(true);
    const std::vector<Tensor> leaves = std::move(inputs);
    const std::vector<Tensor> outputs = block(leaves);
    std::vector<Tensor> used, their_gradients;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      if (!gradients[index].defined() || !outputs[index].requires_grad()) continue;
      used.push_back(outputs[index]);
      their_gradients.push_back(gradients[index]);
    }
    if (!used.empty()) torch::autograd::backward(used, their_gradients);
    std::vector<Tensor> results;
    results.reserve(leaves.size());
    for (const Tensor& leaf : leaves) results.push_back(leaf.grad());
    return results;
  }
};

}  // namespace

Block recomputed(Block block) {
  return [block = std::move(block)](const std::vector<Tensor>& inputs) {
    if (!torch::GradMode::is_enabled()) return block(inputs);
    const auto node = c10::make_intrusive<Recomputation>();
    node->block = block;
    node->set_next_edges(torch::autograd::collect_next_edges(inputs));
    for (const Tensor& input : inputs)
      node->inputs.push_back(input.detach().requires_grad_(input.requires_grad()));

    const torch::NoGradGuard no_grad;
    std::vector<Tensor> outputs = block(inputs);
    torch::autograd::set_history(outputs, node);
    return outputs;
  };
}

}  // namespace blindspot::nn
