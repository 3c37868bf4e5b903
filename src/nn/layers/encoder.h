#pragma once

#include "nn/layers/attention.h"

namespace blindspot::nn {

struct EncoderConfig {
  int width = 0;
  int inner_width = 0;
  int layers = 0;
  int heads = 0;
  double norm_epsilon = 1e-5;
  std::string activation = "gelu";
};

/// How a family lays out a block, and what its checkpoints call the parts. The defaults are CLIP's.
struct BlockLayout {
  bool norm_first = true;  ///< Whether a norm comes before each branch, or after its sum with the input.
  std::string attention = "self_attn";
  AttentionNames projections;
  std::string attention_norm = "layer_norm1";
  std::string up = "mlp.fc1";
  std::string down = "mlp.fc2";
  std::string feed_forward_norm = "layer_norm2";
  /// Layers that scale each channel of a branch, in the families that have them.
  std::string attention_gain, feed_forward_gain;
};

/// The two layers after attention, with their activation.
Layer feed_forward(const Scope& scope, const EncoderConfig& config, const BlockLayout& layout);

struct EncodeOptions {
  AttendOptions attend;
  Tensor positions;  ///< If defined, each block adds it to what its queries and keys are made from.
  /// Gives only the first token, which spares the last block most of its work.
  bool first_only = false;
};

/// The stack of transformer blocks in CLIP, SigLIP, DINOv2, BERT and DETR.
class Encoder {
 public:
  /// Block i is under `scope / i`.
  Encoder(const Scope& scope, const EncoderConfig& config, const BlockLayout& layout = {});

  /// From and to [batch, tokens, width].
  Tensor operator()(Tensor states, const EncodeOptions& options = {}) const;

 private:
  struct Block {
    Attention attention;
    Layer attention_norm, feed_forward, feed_forward_norm;
  };

  Tensor run(const Block& block, const Tensor& states, const EncodeOptions& options, std::int64_t kept) const;

  bool norm_first_;
  std::vector<Block> blocks_;
};

}  // namespace blindspot::nn
