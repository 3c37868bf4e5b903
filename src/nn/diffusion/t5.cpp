#include "nn/diffusion/t5.h"

#include "nn/layers/attention.h"

namespace blindspot::nn {
namespace {

constexpr int kBuckets = 32;
constexpr int kFarthest = 128;

/// [queries, keys]: the bucket of each offset. Each direction has half of them: one for each near distance,
/// and then wider and wider ones.
Tensor buckets(std::int64_t length, torch::Device device) {
  constexpr int kSide = kBuckets / 2, kNear = kSide / 2;
  const Tensor places = torch::arange(length);
  const Tensor offsets = places - places.unsqueeze(1), distances = offsets.abs();
  const Tensor share = (distances.clamp_min(kNear) / kNear).log() / std::log(1.0 * kFarthest / kNear);
  const Tensor far = (kNear + (share * (kSide - kNear)).to(torch::kInt64)).clamp_max(kSide - 1);
  return (distances.where(distances < kNear, far) + kSide * (offsets > 0)).to(device);
}

Layer rms_norm(const Scope& scope, std::int64_t width, const Config& config) {
  return [weight = scope.parameter("weight", {width}, filled(1)),
          epsilon = config.number("layer_norm_epsilon", 1e-6)](const Tensor& x) {
    return torch::rms_norm(x, weight.sizes(), weight, epsilon);
  };
}

class T5Block {
 public:
  T5Block(const Scope& scope, const Config& config, std::int64_t width, std::int64_t heads)
      : attention_norm_(rms_norm(scope / "0.layer_norm", width, config)),
        feed_forward_norm_(rms_norm(scope / "1.layer_norm", width, config)) {
    const std::int64_t keys = heads * config.size("d_kv", 64), inner = config.size("d_ff", 2048);
    const auto plain = [&](const char* name, std::int64_t in, std::int64_t out) {
      return linear(scope / name, in, out, false);
    };
    attention_ = {plain("0.SelfAttention.q", width, keys), plain("0.SelfAttention.k", width, keys),
                  plain("0.SelfAttention.v", width, keys), plain("0.SelfAttention.o", keys, width), heads};
    gate_ = chain({plain("1.DenseReluDense.wi_0", width, inner), nonlinearity("gelu_new")});
    up_ = plain("1.DenseReluDense.wi_1", width, inner);
    down_ = plain("1.DenseReluDense.wo", inner, width);
  }

  Tensor operator()(const Tensor& states, const Tensor& bias) const {
    Tensor x = attention_norm_(states);
    const Tensor sum = states + attention_(x, x, x, {.mask = bias, .scale = 1});
    x = feed_forward_norm_(sum);
    return sum + down_(gate_(x) * up_(x));
  }

 private:
  Layer attention_norm_, feed_forward_norm_, gate_, up_, down_;
  Attention attention_;
};

}  // namespace

Layer t5_encoder(const Scope& scope, const Config& config) {
  config.require(R"({"model_type": "t5", "feed_forward_proj": "gated-gelu",
      "relative_attention_num_buckets": 32, "relative_attention_max_distance": 128})");
  const std::int64_t width = config.size("d_model", 512), heads = config.size("num_heads", 8);
  const Tensor words =
      scope.buffer("shared.weight", {config.size("vocab_size", 32128), width}, fan_in_uniform());
  const Tensor biases = scope.buffer("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight",
                                     {kBuckets, heads}, fan_in_uniform());
  std::vector<T5Block> blocks;
  for (int index = 0; index < config.size("num_layers", 6); ++index)
    blocks.emplace_back(scope / "encoder.block" / index / "layer", config, width, heads);
  const Layer norm = rms_norm(scope / "encoder.final_layer_norm", width, config);

  return [=](const Tensor& tokens) {
    const Tensor bias =
        torch::embedding(biases, buckets(tokens.size(1), words.device())).permute({2, 0, 1}).contiguous();
    Tensor states = torch::embedding(words, tokens.to(words.device()));
    for (const T5Block& block : blocks) states = block(states, bias.unsqueeze(0));
    return norm(states);
  };
}

}  // namespace blindspot::nn
