#include "nn/diffusion/autoencoder.h"

#include "core/error.h"
#include "nn/diffusion/layers.h"
#include "nn/layers/attention.h"

namespace blindspot::nn {
namespace {

constexpr const char* kPatches = "PixelPatches";
constexpr const char* kFlux2 = "AutoencoderKLFlux2";

/// Runs `layers` in the scope's type, from and to float.
Layer in_type(const Scope& scope, std::vector<Layer> layers) {
  return [type = scope.type(), run = chain(std::move(layers))](const Tensor& x) {
    return run(x.to(type).contiguous(torch::MemoryFormat::ChannelsLast)).to(torch::kFloat32);
  };
}

std::int64_t plain_channels(const Config& config) {
  return config.size("latent_channels", config.kind() == kFlux2 ? 32 : 4);
}

Layer middle(const Scope& scope, std::int64_t width, const Groups& groups) {
  const Scope own = scope / "mid_block.attentions.0";
  // Stable Diffusion 1.5 was published under the older names.
  const Attention attends =
      attention(own, width, 1,
                own.has("query.weight") ? AttentionNames{"query", "key", "value", "proj_attn"}
                                        : AttentionNames{"to_q", "to_k", "to_v", "to_out.0"});
  const Layer mix = [attends, norm = group_norm(own / "group_norm", width, groups)](const Tensor& maps) {
    const Tensor x = to_tokens(norm(maps));
    return to_maps(attends(x, x, x), maps.size(2)) + maps;
  };
  return chain({Residual(scope / "mid_block.resnets.0", width, width, groups), mix,
                Residual(scope / "mid_block.resnets.1", width, width, groups)});
}

Layer encoder(const Scope& whole, const Config& config) {
  const Scope scope = whole / "encoder";
  const std::vector<std::int64_t> widths = config.sizes("block_out_channels", {64});
  const Groups groups = {config.size("norm_num_groups", 32)};
  const std::int64_t channels = plain_channels(config);
  std::int64_t width = widths.front();
  std::vector<Layer> layers = {map_conv(scope / "conv_in", 3, width)};
  for (int tier = 0; tier < std::ssize(widths); ++tier) {
    const Scope own = scope / "down_blocks" / tier;
    for (int index = 0; index < config.size("layers_per_block", 1); ++index, width = widths[tier])
      layers.emplace_back(Residual(own / "resnets" / index, width, widths[tier], groups));
    if (tier + 1 == std::ssize(widths)) break;
    layers.emplace_back([](const Tensor& x) { return torch::constant_pad_nd(x, {0, 1, 0, 1}); });
    layers.push_back(map_conv(own / "downsamplers.0.conv", width, width, {.stride = 2, .padded = false}));
  }
  layers.push_back(middle(scope, width, groups));
  layers.push_back(activated_conv(scope / "conv_norm_out", scope / "conv_out", width, 2 * channels, groups));
  if (config.flag("use_quant_conv", true))
    layers.push_back(map_conv(whole / "quant_conv", 2 * channels, 2 * channels, {.kernel = 1}));
  layers.emplace_back([=](const Tensor& moments) { return moments.narrow(1, 0, channels); });
  return in_type(scope, std::move(layers));
}

Layer decoder(const Scope& whole, const Config& config) {
  const Scope scope = whole / "decoder";
  std::vector<std::int64_t> widths =
      config.sizes("decoder_block_out_channels", config.sizes("block_out_channels", {64}));
  std::ranges::reverse(widths);
  const Groups groups = {config.size("norm_num_groups", 32)};
  const std::int64_t channels = plain_channels(config);
  std::int64_t width = widths.front();
  std::vector<Layer> layers;
  if (config.flag("use_post_quant_conv", true))
    layers.push_back(map_conv(whole / "post_quant_conv", channels, channels, {.kernel = 1}));
  layers.insert(layers.end(), {map_conv(scope / "conv_in", channels, width), middle(scope, width, groups)});
  for (int tier = 0; tier < std::ssize(widths); ++tier) {
    const Scope own = scope / "up_blocks" / tier;
    for (int index = 0; index <= config.size("layers_per_block", 1); ++index, width = widths[tier])
      layers.emplace_back(Residual(own / "resnets" / index, width, widths[tier], groups));
    if (tier + 1 < std::ssize(widths))
      layers.insert(layers.end(), {doubled, map_conv(own / "upsamplers.0.conv", width, width)});
  }
  layers.push_back(activated_conv(scope / "conv_norm_out", scope / "conv_out", width, 3, groups));
  return in_type(scope, std::move(layers));
}

Autoencoder patches(std::int64_t side) {
  return {[=](const Tensor& x) { return torch::pixel_unshuffle(x, side); },
          [=](const Tensor& x) { return torch::pixel_shuffle(x, side); }};
}

/// `inner`, and then `outer` on its latents.
Autoencoder then(const Autoencoder& inner, const Autoencoder& outer) {
  return {chain({inner.encode, outer.encode}), chain({outer.decode, inner.decode})};
}

Autoencoder standardising(const Tensor& mean, const Tensor& deviation) {
  return {[=](const Tensor& x) { return (x - mean) / deviation; },
          [=](const Tensor& x) { return x * deviation + mean; }};
}

Layer tiny_block(const Scope& scope, std::int64_t width) {
  const Layer relu = nonlinearity("relu");
  const auto layer = [&](int index) { return map_conv(scope / "conv" / index, width, width); };
  return [inner = chain({layer(0), relu, layer(2), relu, layer(4)})](const Tensor& x) {
    return inner(x).add_(x).relu_();
  };
}

}  // namespace

LatentShape latent_shape(const Config& config) {
  if (config.kind() == kPatches) {
    const std::int64_t side = config.size("patch_size", 1);
    return {3 * side * side, side};
  }
  if (config.kind() != kFlux2) config.require(R"({"_class_name": "AutoencoderKL"})");
  const std::int64_t patch = config.kind() == kFlux2 ? 2 : 1;
  const std::size_t halvings = config.sizes("block_out_channels", {64}).size() - 1;
  if (halvings > 8) throw Error("{}: it has too many blocks", config.origin);
  return {plain_channels(config) * patch * patch, patch << halvings};
}

Autoencoder autoencoder(const Scope& scope, const Config& config) {
  const LatentShape shape = latent_shape(config);
  if (config.kind() == kPatches) return patches(shape.stride);
  config.require(R"({"act_fn": "silu", "mid_block_add_attention": true, "latents_mean": null})");
  const Autoencoder plain = {encoder(scope, config), decoder(scope, config)};
  if (config.kind() != kFlux2) {
    return then(plain, standardising(torch::scalar_tensor(config.number("shift_factor", 0)),
                                     torch::scalar_tensor(1 / config.number("scaling_factor", 0.18215))));
  }
  const auto statistic = [&](const char* name, double start) {
    return (scope.typed(torch::kFloat32) / "bn")
        .buffer(name, {shape.channels}, filled(start))
        .view({-1, 1, 1});
  };
  const Tensor variance = statistic("running_var", 1) + config.number("batch_norm_eps", 1e-4);
  return then(then(plain, patches(2)), standardising(statistic("running_mean", 0), variance.sqrt()));
}

Layer tiny_decoder(const Scope& scope, const Config& config) {
  config.require(R"({"_class_name": "AutoencoderTiny", "act_fn": "relu", "upsample_fn": "nearest",
      "upsampling_scaling_factor": 2, "scaling_factor": 1, "shift_factor": 0})");
  const std::vector<std::int64_t> depths = config.sizes("num_decoder_blocks", {3, 3, 3, 1});
  const std::int64_t width = config.sizes("decoder_block_out_channels", {64}).front();
  std::vector<Layer> layers;
  const auto next = [&] { return scope / "decoder.layers" / static_cast<int>(layers.size()); };
  layers.push_back(map_conv(next(), config.size("latent_channels", 4), width));
  layers.push_back(nonlinearity("relu"));
  for (const std::int64_t& depth : depths) {
    for (int index = 0; index < depth; ++index) layers.push_back(tiny_block(next(), width));
    const bool last = &depth == &depths.back();
    if (!last) layers.emplace_back(doubled);
    layers.push_back(map_conv(next(), width, last ? 3 : width, {.biased = last}));
  }
  return [run = in_type(scope, std::move(layers))](const Tensor& x) {
    return run(torch::tanh(x / 3) * 3) * 2 - 1;
  };
}

}  // namespace blindspot::nn
