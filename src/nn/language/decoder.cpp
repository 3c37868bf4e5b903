#include "nn/language/decoder.h"

#include <numbers>
#include <numeric>
#include <set>

#include "nn/language/tree_attention.h"
#include "nn/layers/low_rank.h"

namespace blindspot::nn {
namespace {

Tensor rope_frequencies(const DecoderConfig& config) {
  Tensor plain = 1 / torch::pow(config.rope_base,
                                torch::arange(0, config.head_width, 2, torch::kFloat) / config.head_width);
  if (!config.rope_scaling) return plain;
  const auto& [factor, low, high, context] = *config.rope_scaling;
  const Tensor turns = plain * (context / (2 * std::numbers::pi));
  return torch::lerp(plain / factor, plain, ((turns - low) / (high - low)).clamp(0, 1));
}

/// Rotary positions: element i of a head and element i + width / 2 turn together, as a point of the plane.
class Rotation {
 public:
  Rotation(const Pass& pass, const Tensor& frequencies, torch::ScalarType type) {
    const Tensor angles = torch::outer(pass.positions.to(frequencies.device()), frequencies).unsqueeze(1);
    cosines_ = angles.cos().repeat({1, 1, 2}).to(type);
    sines_ = torch::cat({-angles.sin(), angles.sin()}, -1).to(type);
  }

  /// heads: [nodes, heads, width].
  Tensor operator()(const Tensor& heads) const {
    return torch::addcmul(heads * cosines_, heads.roll(heads.size(-1) / 2, -1), sines_);
  }

 private:
  Tensor cosines_, sines_;
};

}  // namespace

Decoder::Decoder(const DecoderConfig& config, const Source& source)
    : config_(config),
      embedding_(source("model.embed_tokens.weight", {config.vocabulary, config.width})),
      final_norm_(source("model.norm.weight", {config.width})),
      output_(config.tied ? embedding_ : source("lm_head.weight", {config.vocabulary, config.width})),
      frequencies_(rope_frequencies(config).to(device())) {
  for (int index = 0; index < config.layers; ++index) layers_.push_back(load_layer(index, source));
}

Decoder::Layer Decoder::load_layer(int index, const Source& source) const {
  const auto weight = [&](const std::string& name, at::IntArrayRef shape) {
    return source("model.layers." + std::to_string(index) + '.' + name + ".weight", shape);
  };
  const int width = config_.width;
  const int queries = config_.heads * config_.head_width;
  const int keys = config_.key_heads * config_.head_width;
  const std::map<std::string, std::array<std::int64_t, 2>> shapes = {
      {"self_attn.q_proj", {queries, width}},
      {"self_attn.k_proj", {keys, width}},
      {"self_attn.v_proj", {keys, width}},
      {"self_attn.o_proj", {width, queries}},
      {"mlp.gate_proj", {config_.inner_width, width}},
      {"mlp.up_proj", {config_.inner_width, width}},
      {"mlp.down_proj", {width, config_.inner_width}}};

  Layer layer = {.attention_norm = weight("input_layernorm", {width}),
                 .feed_forward_norm = weight("post_attention_layernorm", {width})};
  for (const auto& [name, shape] : shapes) layer.projections[name] = weight(name, shape);
  if (config_.head_norms) {
    layer.query_norm = weight("self_attn.q_norm", {config_.head_width});
    layer.key_norm = weight("self_attn.k_norm", {config_.head_width});
  }
  return layer;
}

Tensor Decoder::normalise(const Tensor& states, const Tensor& weight) const {
  return torch::rms_norm(states, weight.sizes(), weight, config_.norm_epsilon);
}

Tensor Decoder::project(const Tensor& states, const Adapter::Place& place, const Adapter& adapter) const {
  Tensor result = torch::linear(states, layers_[place.first].projections.at(place.second));
  const auto found = adapter.updates.find(place);
  if (found == adapter.updates.end()) return result;
  return with_low_rank(result, states, found->second.down, found->second.up, adapter.scale);
}

Tensor Decoder::embed(const Pass& pass, const Tensor& extra) const {
  const Tensor tokens = pass.tokens.to(device());
  if (!extra.defined()) return torch::embedding(embedding_, tokens);
  const int words = config_.vocabulary;
  return torch::where((tokens < words).unsqueeze(1),
                      torch::embedding(embedding_, tokens.clamp_max(words - 1)),
                      torch::embedding(extra, (tokens - words).clamp_min(0)).to(embedding_.dtype()));
}

Tensor Decoder::new_cache(int nodes) const {
  return embedding_.new_empty({config_.layers, 2, nodes, config_.key_heads, config_.head_width});
}

Tensor Decoder::run(Tensor states, const Pass& pass, int first, int last, const Adapter& adapter,
                    const Tensor& cache) const {
  const TreeAttention attend(pass, config_.heads / config_.key_heads, states.options());
  const Rotation rotate(pass, frequencies_, states.scalar_type());
  const Tensor nodes = pass.nodes.to(device());
  for (int index = first; index < last; ++index) {
    const Layer& layer = layers_[index];
    const auto through = [&](const char* name, const Tensor& input) {
      return project(input, {index, name}, adapter);
    };

    Tensor input = normalise(states, layer.attention_norm);
    const auto heads = [&](const char* name, const Tensor& norm) {
      const Tensor split = through(name, input).unflatten(1, {-1, config_.head_width});
      return norm.defined() ? normalise(split, norm) : split;
    };
    const Tensor queries = rotate(heads("self_attn.q_proj", layer.query_norm));
    Tensor keys = rotate(heads("self_attn.k_proj", layer.key_norm));
    Tensor values = heads("self_attn.v_proj", {});
    if (cache.defined()) {
      keys = cache[index][0].index_copy_(0, nodes, keys);
      values = cache[index][1].index_copy_(0, nodes, values);
    }
    states = states + through("self_attn.o_proj", attend(queries, keys, values));

    input = normalise(states, layer.feed_forward_norm);
    states = states + through("mlp.down_proj",
                              torch::silu(through("mlp.gate_proj", input)) * through("mlp.up_proj", input));
  }
  return states;
}

Logits Decoder::logits(const Tensor& states, std::span<const Tokens> allowed) const {
  Logits logits;
  Tensor output = output_;
  if (std::ranges::any_of(allowed, &Tokens::empty)) {
    logits.tokens.resize(config_.vocabulary);
    std::iota(logits.tokens.begin(), logits.tokens.end(), 0);
  } else {
    std::set<int> tokens;
    for (const Tokens& row : allowed) tokens.insert_range(row);
    logits.tokens.assign_range(tokens);
    output = output_.index_select(0, index_tensor(logits.tokens, device()));
  }
  logits.values = torch::linear(normalise(states, final_norm_), output).to(torch::kFloat);
  if (std::ranges::all_of(allowed, &Tokens::empty)) return logits;

  const Tensor barred = torch::zeros(logits.values.sizes(), torch::kBool);
  for (std::size_t row = 0; row < allowed.size(); ++row) {
    if (allowed[row].empty()) continue;
    bool* cells = barred.data_ptr<bool>() + row * logits.tokens.size();
    std::fill_n(cells, logits.tokens.size(), true);
    for (const int token : allowed[row]) cells[logits.column(token)] = false;
  }
  logits.values = logits.values.masked_fill(barred.to(device()), -INFINITY);
  return logits;
}

}  // namespace blindspot::nn
