#include "nn/layers/encoder.h"

namespace blindspot::nn {
namespace {

/// `branch`, scaled by the layer called `name` if there is such a name.
Layer with_gain(const Layer& branch, const Scope& scope, const std::string& name, int width) {
  if (name.empty()) return branch;
  const Tensor gain = (scope / name).parameter("lambda1", {width}, filled(1));
  return [=](const Tensor& x) { return branch(x).mul_(gain); };
}

}  // namespace

Layer feed_forward(const Scope& scope, const EncoderConfig& config, const BlockLayout& layout) {
  return chain({fast_linear(scope / layout.up, config.width, config.inner_width, config.activation),
                fast_linear(scope / layout.down, config.inner_width, config.width)});
}

Encoder::Encoder(const Scope& scope, const EncoderConfig& config, const BlockLayout& layout)
    : norm_first_(layout.norm_first) {
  for (int index = 0; index < config.layers; ++index) {
    const Scope own = scope / index;
    Block block = {attention(own / layout.attention, config.width, config.heads, layout.projections),
                   layer_norm(own / layout.attention_norm, config.width, config.norm_epsilon),
                   with_gain(feed_forward(own, config, layout), own, layout.feed_forward_gain, config.width),
                   layer_norm(own / layout.feed_forward_norm, config.width, config.norm_epsilon)};
    block.attention.output = with_gain(block.attention.output, own, layout.attention_gain, config.width);
    blocks_.push_back(std::move(block));
  }
}

Tensor Encoder::operator()(Tensor states, const EncodeOptions& options) const {
  for (const Block& block : blocks_) {
    states =
        run(block, states, options, options.first_only && &block == &blocks_.back() ? 1 : states.size(1));
  }
  return states;
}

/// The block's result for the first `kept` tokens.
Tensor Encoder::run(const Block& block, const Tensor& states, const EncodeOptions& options,
                    std::int64_t kept) const {
  const Tensor values = norm_first_ ? block.attention_norm(states) : states;
  const Tensor keys = options.positions.defined() ? values + options.positions : values;
  const Tensor sum =
      block.attention(keys.slice(1, 0, kept), keys, values, options.attend).add_(states.slice(1, 0, kept));
  if (norm_first_) return block.feed_forward(block.feed_forward_norm(sum)).add_(sum);
  const Tensor normal = block.attention_norm(sum);
  return block.feed_forward_norm(block.feed_forward(normal).add_(normal));
}

}  // namespace blindspot::nn
