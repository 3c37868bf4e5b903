#include "models/vision/configs.h"

#include <fmt/ranges.h>

#include "models/pretrained.h"

namespace blindspot {
namespace {

Json over(Json defaults, const Json& given) {
  defaults.update(given);
  return defaults;
}

/// Under the keys that CLIP, SigLIP, DINOv2 and BERT share.
nn::EncoderConfig encoder_config(const Json& json) {
  return {.width = size_of(json, "hidden_size"),
          .inner_width = size_of(json, "intermediate_size"),
          .layers = size_of(json, "num_hidden_layers"),
          .heads = size_of(json, "num_attention_heads"),
          .norm_epsilon = json.at("layer_norm_eps"),
          .activation = json.at("hidden_act")};
}

}  // namespace

std::string model_type(const Json& json, const std::vector<std::string>& known, std::string_view role) {
  std::string type = json.value("model_type", "unknown");
  if (!std::ranges::contains(known, type))
    throw Error("the model is of type {}, but {} must be of type {}", type, role, fmt::join(known, " or "));
  return type;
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

nn::VitConfig vit_config(nn::VitConfig::Family family, const Json& given) {
  const bool clip = family == nn::VitConfig::Family::clip;
  Json json = over({{"hidden_size", 768},
                    {"intermediate_size", 3072},
                    {"num_hidden_layers", 12},
                    {"num_attention_heads", 12},
                    {"layer_norm_eps", clip ? 1e-5 : 1e-6},
                    {"hidden_act", clip ? "quick_gelu" : "gelu_pytorch_tanh"},
                    {"patch_size", 32},
                    {"image_size", 224}},
                   given);
  if (family == nn::VitConfig::Family::dinov2) {
    if (is_set(json, "use_swiglu_ffn")) throw Error("models with use_swiglu_ffn are not supported");
    json["intermediate_size"] = size_of(json, "hidden_size") * size_of(json, "mlp_ratio");
  }
  const int side = size_of(json, "image_size");
  return {family, encoder_config(json), size_of(json, "patch_size"), side, side};
}

nn::BertConfig bert_config(const Json& json) {
  if (json.value("position_embedding_type", "absolute") != "absolute")
    throw Error("only absolute positions are supported");
  return {encoder_config(json), size_of(json, "vocab_size"), size_of(json, "max_position_embeddings"),
          size_of(json, "type_vocab_size")};
}

nn::DetrConfig detr_config(const Json& json) {
  if (is_set(json, "dilation")) throw Error("models with dilation are not supported");
  if (json.value("position_embedding_type", "sine") != "sine")
    throw Error("only sine positions are supported");
  const auto stack = [&](const char* inner_width, const char* layers, const char* heads) {
    return nn::EncoderConfig{.width = size_of(json, "d_model"),
                             .inner_width = size_of(json, inner_width),
                             .layers = size_of(json, layers),
                             .heads = size_of(json, heads),
                             .activation = json.at("activation_function")};
  };
  return {.encoder = stack("encoder_ffn_dim", "encoder_layers", "encoder_attention_heads"),
          .decoder = stack("decoder_ffn_dim", "decoder_layers", "decoder_attention_heads"),
          .queries = size_of(json, "num_queries"),
          .classes = static_cast<int>(json.at("id2label").size())};
}

}  // namespace blindspot
