#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nn/language/adapter.h"
#include "nn/language/pass.h"

namespace blindspot::nn {

struct DecoderConfig {
  /// Llama 3.1's longer context: slow rotations are slowed by `factor`, fast ones stay, others are blended.
  struct RopeScaling {
    double factor = 1;
    double low_turns = 1;  ///< Turns within the original context, below which a rotation is slow.
    double high_turns = 4;
    double original_context = 0;
  };

  int vocabulary = 0;
  int width = 0;
  int inner_width = 0;
  int layers = 0;
  int heads = 0;
  int key_heads = 0;
  int head_width = 0;
  double norm_epsilon = 1e-5;
  double rope_base = 10000;
  std::optional<RopeScaling> rope_scaling;
  bool head_norms = false;  ///< Qwen3 normalises each head's query and key.
  bool tied = false;        ///< Whether the embedding is also the output layer.
};

/// Scores for the next token, of just the tokens that some row allows.
struct Logits {
  Tokens tokens;  ///< Ascending.
  Tensor values;  ///< [rows, tokens], float; -inf where the row does not allow the token.

  int column(int token) const { return std::ranges::lower_bound(tokens, token) - tokens.begin(); }
};

/// The transformer of Llama 3, SmolLM2 and Qwen3. Its own weights never change.
class Decoder {
 public:
  /// Gives the tensor of a name in Hugging Face's checkpoints, on the device and of the type to compute in.
  using Source = std::function<Tensor(const std::string& name, at::IntArrayRef shape)>;

  Decoder(const DecoderConfig& config, const Source& source);

  const DecoderConfig& config() const { return config_; }
  torch::Device device() const { return embedding_.device(); }
  /// The matrices of a layer that an adapter may update, by name.
  const std::map<std::string, Tensor>& projections(int layer) const { return layers_.at(layer).projections; }

  /// [rows of the pass, width]. The rows of `extra`, such as an image's, are the tokens past the vocabulary.
  Tensor embed(const Pass& pass, const Tensor& extra = {}) const;
  /// Room for the keys and values of so many nodes: [layers, 2, nodes, key heads, head width].
  Tensor new_cache(int nodes) const;
  /// Takes `states` through the layers from `first` up to `last`. A pass that does not start at the first
  /// node needs the `cache` that the earlier passes filled.
  Tensor run(Tensor states, const Pass& pass, int first, int last, const Adapter& adapter,
             const Tensor& cache = {}) const;
  /// From the last layer's `states`, one row for each list of `allowed` tokens. An empty list allows all.
  Logits logits(const Tensor& states, std::span<const Tokens> allowed) const;

 private:
  struct Layer {
    std::map<std::string, Tensor> projections;
    Tensor attention_norm, query_norm, key_norm, feed_forward_norm;
  };

  Layer load_layer(int index, const Source& source) const;
  Tensor normalise(const Tensor& states, const Tensor& weight) const;
  Tensor project(const Tensor& states, const Adapter::Place& place, const Adapter& adapter) const;

  DecoderConfig config_;
  Tensor embedding_, final_norm_, output_;
  Tensor frequencies_;  ///< [head_width / 2]: radians for each position.
  std::vector<Layer> layers_;
};

}  // namespace blindspot::nn
