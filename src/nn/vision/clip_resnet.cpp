#include "nn/vision/clip_resnet.h"

#include <fmt/format.h>

#include "nn/layers/attention.h"

namespace blindspot::nn {
namespace {

constexpr int kExpansion = 4;

Tensor halved(const Tensor& maps) {
  return torch::avg_pool2d(maps, 2);
}

/// A convolution with its norm and ReLU.
NormedConv numbered(const Scope& scope, int number, const ConvShape& shape) {
  return normed_conv(scope / fmt::format("conv{}", number), scope / fmt::format("bn{}", number), shape);
}

Layer unit(const Scope& scope, int number, const ConvShape& shape) {
  return without_residual(numbered(scope, number, shape));
}

Layer clip_bottleneck(const Scope& scope, std::int64_t in, std::int64_t narrow, bool halves) {
  const std::int64_t out = kExpansion * narrow;
  const Layer pool = halves ? halved : chain({});
  const Layer branch = chain({unit(scope, 1, {in, narrow}), unit(scope, 2, {narrow, narrow, 3}), pool});
  const NormedConv last = numbered(scope, 3, {narrow, out});
  Layer shortcut = chain({});
  if (in != out) {
    shortcut = chain({pool, without_residual(normed_conv(scope / "downsample.0", scope / "downsample.1",
                                                         {in, out}, {Activation::none}))});
  }
  return [=](const Tensor& x) { return last(branch(x), shortcut(x)); };
}

/// The mean of the cells attends to itself and to them.
Layer attention_pool(const Scope& scope, std::int64_t width, std::int64_t out) {
  const Attention pool = {linear(scope / "q_proj", width, width), linear(scope / "k_proj", width, width),
                          linear(scope / "v_proj", width, width), linear(scope / "c_proj", width, out),
                          width / kClipHeadWidth};
  return [=](const Tensor& maps) {
    const Tensor cells = maps.permute({0, 2, 3, 1}).flatten(1, 2);
    const Tensor mean = cells.mean(1, /*keepdim=*/true);
    const Tensor all = torch::cat({mean, cells}, 1);
    return pool(mean, all, all).squeeze(1);
  };
}

}  // namespace

Layer clip_resnet(const Scope& scope, const ClipResNetConfig& config) {
  std::int64_t channels = config.width;
  std::vector<Layer> layers = {unit(scope, 1, {3, channels / 2, 3, 2}),
                               unit(scope, 2, {channels / 2, channels / 2, 3}),
                               unit(scope, 3, {channels / 2, channels, 3}), halved};
  for (int stage = 0; stage < std::ssize(config.depths); ++stage) {
    const std::int64_t narrow = config.width << stage;
    for (int block = 0; block < config.depths[stage]; ++block) {
      layers.push_back(clip_bottleneck(scope / fmt::format("layer{}", stage + 1) / block,
                                       std::exchange(channels, kExpansion * narrow), narrow,
                                       stage > 0 && block == 0));
    }
  }
  layers.push_back(attention_pool(scope / "attnpool", channels, config.embedding));
  return chain(layers);
}

}  // namespace blindspot::nn
