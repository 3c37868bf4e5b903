#include "nn/vision/bert.h"

namespace blindspot::nn {

Bert::Bert(const Scope& scope, const BertConfig& config)
    : norm_(layer_norm(scope / "embeddings.LayerNorm", config.encoder.width, config.encoder.norm_epsilon)),
      encoder_(scope / "encoder.layer", config.encoder,
               {.norm_first = false,
                .attention = "attention",
                .projections = {"self.query", "self.key", "self.value", "output.dense"},
                .attention_norm = "attention.output.LayerNorm",
                .up = "intermediate.dense",
                .down = "output.dense",
                .feed_forward_norm = "output.LayerNorm"}) {
  const auto table = [&](const char* name, int rows) {
    return (scope / "embeddings" / name).buffer("weight", {rows, config.encoder.width}, fan_in_uniform());
  };
  words_ = table("word_embeddings", config.vocabulary);
  positions_ =
      table("position_embeddings", config.positions) + table("token_type_embeddings", config.segments)[0];
}

Tensor Bert::operator()(const Tensor& tokens, const Tensor& present) const {
  const Tensor embedded = torch::embedding(words_, tokens) + positions_.slice(0, 0, tokens.size(1));
  return encoder_(norm_(embedded), {.attend = {.mask = present.view({tokens.size(0), 1, 1, -1})}});
}

}  // namespace blindspot::nn
