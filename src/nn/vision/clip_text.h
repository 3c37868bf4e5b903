#pragma once

#include <optional>

#include "nn/layers/encoder.h"

namespace blindspot::nn {

struct ClipTextConfig {
  EncoderConfig encoder;
  int vocabulary = 0;
  int positions = 0;
  std::optional<int> end_token;  ///< Without one, a text's highest token is its end.
};

/// CLIP's text encoder (Radford et al., arXiv:2103.00020), under transformers' tensor names.
class ClipText {
 public:
  struct Output {
    Tensor states;  ///< [batch, tokens, width], after the last norm.
    Tensor pooled;  ///< [batch, width]: the state at the end of each text.
  };

  /// Takes its tensors from `text_model` if the scope has that.
  ClipText(const Scope& scope, const ClipTextConfig& config);

  const ClipTextConfig& config() const { return config_; }

  /// tokens: [batch, up to `positions`], integers on any device.
  Output operator()(const Tensor& tokens) const;

 private:
  ClipTextConfig config_;
  Tensor words_, positions_;
  Encoder encoder_;
  Layer norm_;
};

}  // namespace blindspot::nn
