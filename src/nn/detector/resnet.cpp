#include "nn/detector/resnet.h"

#include <fmt/format.h>

#include "core/error.h"

namespace blindspot::nn {
namespace {

constexpr std::int64_t kPyramidWidth = 96;

/// The shape of the convolution stored under `name`, which must take `in` channels.
ConvShape stored_shape(const Scope& scope, const std::string& name, std::int64_t in, std::int64_t stride) {
  const std::vector<std::int64_t> shape = scope.shape(name + ".weight");
  if (shape.size() != 4) throw Error("the backbone's {} is no convolution", name);
  return {in, shape[0], shape[2], stride};
}

/// A basic block, or a bottleneck if it has a third convolution. `channels` goes from its input's to its
/// output's.
Layer residual_block(const Scope& scope, std::int64_t& channels, std::int64_t stride) {
  const int count = scope.has("conv3.weight") ? 3 : 2;
  const std::int64_t in = channels;
  std::vector<Layer> branch;
  NormedConv last;
  for (int i = 1; i <= count; ++i) {
    const std::string name = fmt::format("conv{}", i);
    const ConvShape shape = stored_shape(scope, name, channels, i == count - 1 ? stride : 1);
    channels = shape.out;
    last = normed_conv(scope / name, scope / fmt::format("bn{}", i), shape);
    if (i < count) branch.push_back(without_residual(last));
  }

  Layer shortcut = chain({});
  if (stride != 1 || in != channels) {
    shortcut = without_residual(normed_conv(scope / "downsample.0", scope / "downsample.1",
                                            {in, channels, 1, stride}, {Activation::none}));
  }
  return [=, branch = chain(branch)](const Tensor& x) { return last(branch(x), shortcut(x)); };
}

Layer stage(const Scope& scope, std::int64_t& channels, std::int64_t stride) {
  std::vector<Layer> blocks{residual_block(scope / 0, channels, stride)};
  for (int i = 1; (scope / i).has("conv1.weight"); ++i)
    blocks.push_back(residual_block(scope / i, channels, 1));
  return chain(blocks);
}

Layer stem(const Scope& scope, std::int64_t& channels) {
  const ConvShape shape = stored_shape(scope, "conv1", 3, 2);
  channels = shape.out;
  const auto per_channel = [&](float r, float g, float b) {
    return torch::tensor({r, g, b}, scope.device()).view({1, 3, 1, 1});
  };
  // As ImageNet was.
  const Layer standardise = [mean = per_channel(0.485, 0.456, 0.406),
                             deviation = per_channel(0.229, 0.224, 0.225)](const Tensor& images) {
    return (images - mean).div_(deviation);
  };
  return chain({standardise, without_residual(normed_conv(scope / "conv1", scope / "bn1", shape)),
                [](const Tensor& x) { return torch::max_pool2d(x, 3, 2, 1); }});
}

}  // namespace

Body resnet(const Scope& scope) {
  const Scope pretrained = scope.creating(std::nullopt);
  std::int64_t channels = 0;
  const Layer start =
      chain({stem(pretrained.learning(false), channels), stage(pretrained / "layer1", channels, 1)});
  Body body;
  std::array<Layer, 3> stages;
  for (int level = 0; level < 3; ++level) {
    if (level < 2 || scope.has("layer4.0.conv1.weight")) {
      stages[level] = stage(pretrained / fmt::format("layer{}", level + 2), channels, 2);
    } else {
      stages[level] = conv_norm(scope / "top", {std::exchange(channels, kPyramidWidth), kPyramidWidth, 3, 2});
    }
    body.channels[level] = channels;
  }
  body.run = [=](const Tensor& images) {
    Pyramid maps;
    for (int level = 0; level < 3; ++level)
      maps[level] = stages[level](level == 0 ? start(images) : maps[level - 1]);
    return maps;
  };
  return body;
}

Body feature_pyramid(const Scope& scope, const Body& backbone) {
  std::array<Layer, 3> lateral, smooth;
  for (int level = 0; level < 3; ++level) {
    lateral[level] =
        conv_norm(scope / "lateral" / level, {backbone.channels[level], kPyramidWidth}, {Activation::none});
    smooth[level] =
        conv_norm(scope / "smooth" / level, {kPyramidWidth, kPyramidWidth, 3}, {Activation::silu});
  }
  const auto run = [=](const Tensor& images) {
    Pyramid maps = backbone.run(images);
    for (int level = 2; level >= 0; --level) {
      Tensor merged = lateral[level](maps[level]);
      if (level < 2) merged = merged + torch::upsample_nearest2d(maps[level + 1], merged.sizes().slice(2));
      maps[level] = smooth[level](merged);
    }
    return maps;
  };
  return {run, {kPyramidWidth, kPyramidWidth, kPyramidWidth}};
}

}  // namespace blindspot::nn
