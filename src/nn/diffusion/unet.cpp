#include "nn/diffusion/unet.h"

#include <torch/utils.h>

#include "core/error.h"
#include "nn/diffusion/adapters.h"
#include "nn/diffusion/layers.h"
#include "nn/gpu/replay.h"
#include "nn/layers/attention.h"

namespace blindspot::nn {
namespace {

constexpr const char* kSupported = R"({"act_fn": "silu", "center_input_sample": false,
    "flip_sin_to_cos": true, "freq_shift": 0, "downsample_padding": 1, "mid_block_scale_factor": 1,
    "mid_block_type": "UNetMidBlock2DCrossAttn", "only_cross_attention": false, "dual_cross_attention": false,
    "transformer_layers_per_block": 1, "use_linear_projection": false, "addition_embed_type": null,
    "class_embed_type": null, "num_class_embeds": null, "encoder_hid_dim": null, "time_cond_proj_dim": null,
    "time_embedding_type": "positional", "resnet_time_scale_shift": "default", "attention_type": "default"})";

struct Shape {
  std::int64_t time_width, text_width, heads;
  Groups groups;
};

/// Lets each cell of a map attend to all others, and then to the prompt.
class Transformer {
 public:
  Transformer(const Scope& scope, std::int64_t width, const Shape& shape)
      : in_(chain({group_norm(scope / "norm", width, {shape.groups.count}),
                   map_conv(scope / "proj_in", width, width, {.kernel = 1})})),
        out_(map_conv(scope / "proj_out", width, width, {.kernel = 1})) {
    const Scope block = scope / "transformer_blocks.0";
    const auto attention_to = [&](const Scope& own, std::int64_t source) {
      return Attention{
          adapted(own / "to_q", width, width, false), adapted(own / "to_k", source, width, false),
          adapted(own / "to_v", source, width, false), adapted(own / "to_out.0", width, width), shape.heads};
    };
    own_ = attention_to(block / "attn1", width);
    text_ = attention_to(block / "attn2", shape.text_width);
    const Layer gate = [=](const Tensor& x) {
      return x.narrow(2, 0, 4 * width) * torch::gelu(x.narrow(2, 4 * width, 4 * width));
    };
    feed_forward_ = chain({adapted(block / "ff.net.0.proj", width, 8 * width), gate,
                           adapted(block / "ff.net.2", 4 * width, width)});
    for (int index = 0; index < 3; ++index)
      norms_[index] = layer_norm(block / fmt::format("norm{}", index + 1), width, 1e-5);
  }

  Tensor operator()(const Tensor& maps, const Tensor& text) const {
    Tensor x = to_tokens(in_(maps));
    const Tensor normal = norms_[0](x);
    x = x + own_(normal, normal, normal);
    x = x + text_(norms_[1](x), text, text);
    x = x + feed_forward_(norms_[2](x));
    return out_(to_maps(x, maps.size(2))).add_(maps);
  }

 private:
  Layer in_, out_, feed_forward_;
  Attention own_, text_;
  std::array<Layer, 3> norms_;
};

struct Stage {
  Residual residual;
  std::optional<Transformer> transformer;

  Stage(const Scope& scope, int index, std::int64_t in, std::int64_t out, bool attends, const Shape& shape)
      : residual(scope / "resnets" / index, in, out, shape.groups, shape.time_width) {
    if (attends) transformer.emplace(scope / "attentions" / index, out, shape);
  }

  Tensor operator()(const Tensor& maps, const Tensor& time, const Tensor& text) const {
    Tensor x = residual(maps, time);
    return transformer ? (*transformer)(x, text) : x;
  }
};

/// The stages at one size of map, and the convolution towards the next size, if there is one.
struct Tier {
  std::vector<Stage> stages;
  Layer resize;
};

/// Whether each tier on the way "Down" or "Up" has transformers.
std::vector<bool> attending(const Config& config, const char* key, const std::string& way, int tiers) {
  std::vector<bool> attends;
  for (const std::string& kind : config.words(key)) {
    attends.push_back(kind == "CrossAttn" + way + "Block2D");
    if (!attends.back() && kind != way + "Block2D")
      throw Error("{}: {} is not supported", config.origin, kind);
  }
  if (std::ssize(attends) != tiers) throw Error("{}: {} must name {} blocks", config.origin, key, tiers);
  return attends;
}

class UNet {
 public:
  UNet(const Scope& scope, const Config& config) : type_(scope.type()) {
    config.require(kSupported);
    const std::vector<std::int64_t> widths = config.sizes("block_out_channels", {320, 640, 1280, 1280});
    const Shape shape = {4 * widths[0],
                         config.size("cross_attention_dim", 1280),
                         config.size("attention_head_dim", 8),
                         {config.size("norm_num_groups", 32), config.number("norm_eps", 1e-5)}};
    first_width_ = widths[0];
    time_ = chain({embedder(scope / "time_embedding", widths[0], shape.time_width), nonlinearity("silu")});
    in_ = map_conv(scope / "conv_in", config.size("in_channels", 4), widths[0]);
    out_ = activated_conv(scope / "conv_norm_out", scope / "conv_out", widths[0],
                          config.size("out_channels", 4), shape.groups);
    for (const int index : {0, 1})
      middle_.emplace_back(scope / "mid_block", index, widths.back(), widths.back(), index == 0, shape);
    add_tiers(scope, config, widths, shape);
  }

  /// Takes the maps, their times and the text.
  Tensor operator()(const std::vector<Tensor>& inputs) const {
    const Tensor time = time_(sinusoids(inputs[1], first_width_).to(type_));
    const Tensor text = inputs[2].to(type_);
    Tensor x = inputs[0].to(type_);

    std::vector<Tensor> skips = {x = in_(x.contiguous(torch::MemoryFormat::ChannelsLast))};
    for (const Tier& tier : down_) {
      for (const Stage& stage : tier.stages) skips.push_back(x = stage(x, time, text));
      if (tier.resize) skips.push_back(x = tier.resize(x));
    }
    for (const Stage& stage : middle_) x = stage(x, time, text);
    for (const Tier& tier : up_) {
      for (const Stage& stage : tier.stages) {
        x = stage(torch::cat({x, skips.back()}, 1), time, text);
        skips.pop_back();
      }
      if (tier.resize) x = tier.resize(torch::upsample_nearest2d(x, skips.back().sizes().slice(2)));
    }
    return out_(x).to(torch::kFloat32);
  }

 private:
  void add_tiers(const Scope& scope, const Config& config, const std::vector<std::int64_t>& widths,
                 const Shape& shape) {
    const int tiers = std::ssize(widths), depth = config.size("layers_per_block", 2);
    const std::vector<bool> down = attending(config, "down_block_types", "Down", tiers);
    const std::vector<bool> up = attending(config, "up_block_types", "Up", tiers);
    std::int64_t width = widths[0];
    std::vector<std::int64_t> skips = {width};
    for (int index = 0; index < tiers; ++index) {
      const Scope own = scope / "down_blocks" / index;
      Tier& tier = down_.emplace_back();
      for (int stage = 0; stage < depth; ++stage) {
        tier.stages.emplace_back(own, stage, width, widths[index], down[index], shape);
        skips.push_back(width = widths[index]);
      }
      if (index + 1 == tiers) break;
      tier.resize = map_conv(own / "downsamplers.0.conv", width, width, {.stride = 2});
      skips.push_back(width);
    }
    for (int index = 0; index < tiers; ++index) {
      const Scope own = scope / "up_blocks" / index;
      Tier& tier = up_.emplace_back();
      for (int stage = 0; stage <= depth; ++stage, skips.pop_back()) {
        const std::int64_t in = std::exchange(width, widths[tiers - 1 - index]) + skips.back();
        tier.stages.emplace_back(own, stage, in, width, up[index], shape);
      }
      if (index + 1 < tiers) tier.resize = map_conv(own / "upsamplers.0.conv", width, width);
    }
  }

  torch::Dtype type_;
  std::int64_t first_width_ = 0;
  Layer time_, in_, out_;
  std::vector<Tier> down_, up_;
  std::vector<Stage> middle_;
};

}  // namespace

Denoiser unet(const Scope& scope, const Config& config) {
  const Work plain = UNet(scope, config);
  // A GPU runs its many small kernels faster than a processor can launch them.
  return [plain, recorded = replayed(plain, scope.device())](const DenoiserInput& input) {
    const auto& [text, pooled, hint] = input.conditions;
    const Tensor maps = hint.defined() ? torch::cat({input.latents, hint}, 1) : input.latents;
    return (torch::GradMode::is_enabled() ? plain : recorded)({maps, input.times, text});
  };
}

}  // namespace blindspot::nn
