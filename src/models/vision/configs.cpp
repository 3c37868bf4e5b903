#include "models/vision/configs.h"

#include "models/pretrained.h"

namespace blindspot {
namespace {

Json over(Json defaults, const Json& given) {
  defaults.update(given);
  return defaults;
}

}  // namespace

nn::EncoderConfig encoder_config(const Json& json) {
  return {.width = size_of(json, "hidden_size"),
          .inner_width = size_of(json, "intermediate_size"),
          .layers = size_of(json, "num_hidden_layers"),
          .heads = size_of(json, "num_attention_heads"),
          .norm_epsilon = json.at("layer_norm_eps"),
          .activation = json.at("hidden_act")};
}

nn::ClipTextConfig clip_text_config(const Json& given) {
  const Json json = over({{"hidden_size", 512},
                          {"intermediate_size", 2048},
                          {"num_hidden_layers", 12},
                          {"num_attention_heads", 8},
                          {"layer_norm_eps", 1e-5},
                          {"hidden_act", "quick_gelu"},
                          {"vocab_size", 49408},
                          {"max_position_embeddings", 77},
                          {"eos_token_id", 49407}},
                         given);
  // Older files state 2, which was never the end token.
  const int end = json["eos_token_id"];
  return {encoder_config(json), size_of(json, "vocab_size"), size_of(json, "max_position_embeddings"),
          end == 2 ? std::nullopt : std::optional(end)};
}

}  // namespace blindspot
