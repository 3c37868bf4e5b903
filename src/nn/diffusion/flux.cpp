#include "nn/diffusion/flux.h"

#include <numeric>

#include "core/error.h"
#include "nn/diffusion/flux_blocks.h"
#include "nn/diffusion/layers.h"

namespace blindspot::nn {
namespace {

constexpr int kSinusoids = 256;
constexpr int kReferencePlane = 10;

FluxShape read_shape(const Config& config, bool second) {
  config.require(R"({"patch_size": 1, "timestep_guidance_channels": 256})");
  FluxShape shape = {.second = second,
                     .heads = config.size("num_attention_heads", second ? 48 : 24),
                     .head_width = config.size("attention_head_dim", 128),
                     .epsilon = config.number("eps", 1e-6)};
  shape.inner_width = shape.width() * (second ? config.number("mlp_ratio", 3) : 4);
  return shape;
}

/// Rotary positions on the axes plane, row and column. FLUX.2 has a fourth, along the text.
class Positions {
 public:
  Positions(const Config& config, const FluxShape& shape, torch::Device device) {
    using Widths = std::vector<std::int64_t>;
    const Widths usual = shape.second ? Widths{32, 32, 32, 32} : Widths{16, 56, 56};
    const Widths widths = config.sizes("axes_dims_rope", usual);
    if (widths.size() != usual.size() || std::reduce(widths.begin(), widths.end()) != shape.head_width)
      throw Error("{}: axes_dims_rope does not fit a head", config.origin);
    const double base = shape.second ? config.number("rope_theta", 2000) : 10000;
    std::vector<Tensor> rows;
    for (const std::int64_t width : widths)
      rows.push_back(torch::pow(base, torch::arange(0, width, 2, torch::kFloat64) / -width));
    frequencies_ =
        torch::constant_pad_nd(torch::block_diag(rows), {0, 0, 0, 4 - std::ssize(rows)}).to(device);
  }

  /// The blocks' `turns` for a text and then `planes` maps: the image, and its reference.
  Tensor turns(std::int64_t words, std::int64_t planes, std::int64_t height, std::int64_t width) const {
    const auto along = [&](int axis, std::int64_t count) {
      return torch::outer(torch::arange(count, frequencies_.options()), frequencies_[axis]);
    };
    const Tensor cells = (along(0, planes) * kReferencePlane).view({planes, 1, 1, -1}) +
                         along(1, height).unsqueeze(1) + along(2, width);
    const Tensor angles = torch::cat({along(3, words), cells.flatten(0, 2)}).unsqueeze(1);
    return torch::complex(angles.cos().to(torch::kFloat32), angles.sin().to(torch::kFloat32));
  }

 private:
  Tensor frequencies_;  ///< [4, head_width / 2]: by how much a unit of each axis turns each pair.
};

class Flux {
 public:
  Flux(const Scope& scope, const Config& config, bool second)
      : shape_(read_shape(config, second)), type_(scope.type()), positions_(config, shape_, scope.device()) {
    const std::int64_t width = shape_.width(), channels = config.size("in_channels", second ? 128 : 64);
    const auto plain = [&](const char* name, std::int64_t in, std::int64_t out) {
      return linear(scope / name, in, out, !second);
    };
    image_in_ = plain("x_embedder", channels, width);
    text_in_ = plain("context_embedder", config.size("joint_attention_dim", second ? 15360 : 4096), width);
    last_modulation_ = plain("norm_out.linear", width, 2 * width);
    out_ = plain("proj_out", width, channels);

    const Scope embedders = scope / (second ? "time_guidance_embed" : "time_text_embed");
    time_ = embedder(embedders / "timestep_embedder", kSinusoids, width, !second);
    if (config.flag("guidance_embeds", second))
      guidance_ = embedder(embedders / "guidance_embedder", kSinusoids, width, !second);
    if (second) {
      text_modulation_ = plain("double_stream_modulation_txt.linear", width, 6 * width);
      image_modulation_ = plain("double_stream_modulation_img.linear", width, 6 * width);
      single_modulation_ = plain("single_stream_modulation.linear", width, 3 * width);
    } else {
      pooled_ = embedder(embedders / "text_embedder", config.size("pooled_projection_dim", 768), width);
      text_modulation_ = image_modulation_ = single_modulation_ = chain({});
    }

    for (int index = 0; index < config.size("num_layers", second ? 8 : 19); ++index)
      doubles_.push_back(recomputed(double_block(scope / "transformer_blocks" / index, shape_)));
    for (int index = 0; index < config.size("num_single_layers", second ? 48 : 38); ++index)
      singles_.push_back(recomputed(single_block(scope / "single_transformer_blocks" / index, shape_)));
  }

  Tensor operator()(const DenoiserInput& input) const {
    const int patch = shape_.second ? 1 : 2;
    const Tensor maps = torch::pixel_unshuffle(input.latents, patch);
    const Tensor& hint = input.conditions.hint;
    Tensor image = to_tokens(maps).to(type_);
    if (hint.defined()) image = torch::cat({image, to_tokens(hint).to(type_)}, 1);
    const std::int64_t words = input.conditions.text.size(1), height = maps.size(2), width = maps.size(3);
    const Tensor turns = positions_.turns(words, hint.defined() ? 2 : 1, height, width);
    const Tensor time = embed_time(input);

    std::vector<Tensor> states = {text_in_(input.conditions.text.to(type_)), image_in_(image)};
    const Tensor of_text = text_modulation_(time), of_image = image_modulation_(time);
    for (const Block& block : doubles_) states = block({states[0], states[1], of_text, of_image, turns});
    states = {torch::cat(states, 1)};
    const Tensor of_both = single_modulation_(time);
    for (const Block& block : singles_) states = block({states[0], of_both, turns});

    const std::vector<Tensor> terms = last_modulation_(time).chunk(2, 2);
    image = out_(modulated(states[0].narrow(1, words, height * width), terms[1], terms[0], shape_.epsilon));
    return torch::pixel_shuffle(to_maps(image, height), patch).to(torch::kFloat32);
  }

 private:
  /// [batch, 1, width]
  Tensor embed_time(const DenoiserInput& input) const {
    const auto waves = [&](const Tensor& values) { return sinusoids(values, kSinusoids).to(type_); };
    Tensor sum = time_(waves(input.times));
    if (guidance_) sum = sum + guidance_(waves(torch::full_like(input.times, 1000 * input.guidance)));
    if (pooled_) sum = sum + pooled_(input.conditions.pooled.to(type_));
    return torch::silu(sum).unsqueeze(1);
  }

  FluxShape shape_;
  torch::Dtype type_;
  Positions positions_;
  Layer image_in_, text_in_, time_, guidance_, pooled_, out_;
  Layer text_modulation_, image_modulation_, single_modulation_, last_modulation_;
  std::vector<Block> doubles_, singles_;
};

}  // namespace

Denoiser flux1(const Scope& scope, const Config& config) {
  return Flux(scope, config, false);
}

Denoiser flux2(const Scope& scope, const Config& config) {
  return Flux(scope, config, true);
}

}  // namespace blindspot::nn
