#include "nn/vision/clip_text.h"

namespace blindspot::nn {
namespace {

Scope inside(const Scope& scope) {
  return scope.has("text_model.final_layer_norm.weight") ? scope / "text_model" : scope;
}

}  // namespace

ClipText::ClipText(const Scope& scope, const ClipTextConfig& config)
    : config_(config),
      words_(inside(scope).buffer("embeddings.token_embedding.weight",
                                  {config.vocabulary, config.encoder.width}, fan_in_uniform())),
      positions_(inside(scope).buffer("embeddings.position_embedding.weight",
                                      {config.positions, config.encoder.width}, fan_in_uniform())),
      encoder_(inside(scope) / "encoder.layers", config.encoder),
      norm_(layer_norm(inside(scope) / "final_layer_norm", config.encoder.width,
                       config.encoder.norm_epsilon)) {}

ClipText::Output ClipText::operator()(const Tensor& tokens) const {
  const Tensor ids = tokens.to(words_.device());
  const Tensor embedded = torch::embedding(words_, ids) + positions_.slice(0, 0, ids.size(1));
  const Tensor states = norm_(encoder_(embedded, {.attend = {.causal = true}}));
  const Tensor ends = (config_.end_token ? (ids == *config_.end_token).to(torch::kInt) : ids).argmax(1);
  return {states, states.take_along_dim(ends.view({-1, 1, 1}), 1).squeeze(1)};
}

}  // namespace blindspot::nn
