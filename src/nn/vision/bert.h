#pragma once

#include "nn/layers/encoder.h"

namespace blindspot::nn {

struct BertConfig {
  EncoderConfig encoder;
  int vocabulary = 0;
  int positions = 0;
  int segments = 2;
};

/// BERT (Devlin et al., arXiv:1810.04805), of which MiniLM is a small one, under transformers' tensor names.
class Bert {
 public:
  Bert(const Scope& scope, const BertConfig& config);

  /// tokens: [batch, length]. `present` has that shape too, and is false on padding.
  /// Returns [batch, length, width].
  Tensor operator()(const Tensor& tokens, const Tensor& present) const;

 private:
  Tensor words_;
  Tensor positions_;  ///< With the embedding of the first segment.
  Layer norm_;
  Encoder encoder_;
};

}  // namespace blindspot::nn
