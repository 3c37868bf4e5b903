#include "nn/language/sampler.h"

#include <gtest/gtest.h>

#include "nn/devices_test.h"

namespace blindspot::nn {
namespace {

/// The same random weights on any device, in float.
Decoder tiny_decoder(torch::Device device) {
  torch::manual_seed(1);
  return {{.vocabulary = 50,
           .width = 32,
           .inner_width = 48,
           .layers = 2,
           .heads = 4,
           .key_heads = 2,
           .head_width = 8},
          [&](const std::string&, at::IntArrayRef shape) {
            return (shape.size() == 1 ? torch::ones(shape) : 0.3 * torch::randn(shape)).to(device);
          }};
}

/// The likeliest continuation, each token from a pass over the whole text.
Tokens without_cache(const Decoder& decoder, const Tokens& prompt, std::size_t length) {
  TokenTree tree;
  int tip = tree.add(TokenTree::kRoot, prompt);
  Tokens answer;
  while (answer.size() < length) {
    const Pass pass = pass_over(tree, 0, tree.size());
    const Tensor states = decoder.run(decoder.embed(pass), pass, 0, decoder.config().layers, {});
    answer.push_back(
        decoder.logits(states.narrow(0, tip, 1), std::vector<Tokens>(1)).values.argmax().item<int>());
    tip = tree.add(tip, std::span(answer).last(1));
  }
  return answer;
}

TEST(Sampler, WritesWhatAPassOverEachWholeTextWould) {
  constexpr std::size_t kLength = 40;  // The cache has to grow several times.
  const Rule rule = [](const Tokens& answer) {
    return answer.size() < kLength ? std::optional(Tokens()) : std::nullopt;
  };
  const std::vector<Draft> drafts = {{{1, 2, 3}, rule}, {{1, 2, 4, 5}, rule}, {{1, 6}, rule}};
  const Decoder plain = tiny_decoder(torch::kCPU);
  std::vector<Tokens> expected;
  expected.reserve(drafts.size());
  for (const Draft& draft : drafts) expected.push_back(without_cache(plain, draft.prompt, kLength));

  for (const torch::Device device : test_devices()) {
    const Decoder decoder = tiny_decoder(device);
    const Adapter none;
    Sampler sampler(decoder, none, {.top_p = 0});
    EXPECT_EQ(sampler.write(drafts), expected) << device;
    EXPECT_EQ(sampler.write(drafts), expected) << "with the start kept, on " << device;
  }
}

TEST(Pass, RoundedSizesChangeNoState) {
  const Decoder decoder = tiny_decoder(torch::kCPU);
  TokenTree tree;
  for (int token = 0; token < 7; ++token) tree.add(TokenTree::kRoot, Tokens(5, token));
  const auto states = [&](Sizes sizes) {
    const Pass pass = pass_over(tree, 0, tree.size(), sizes);
    return decoder.run(decoder.embed(pass), pass, 0, 2, {}, decoder.new_cache(tree.size()));
  };
  const Tensor rounded = states(Sizes::rounded);
  ASSERT_EQ(rounded.size(0), 64);
  EXPECT_TRUE(rounded.narrow(0, 0, 35).allclose(states(Sizes::exact), 1e-4, 1e-4));
}

}  // namespace
}  // namespace blindspot::nn
