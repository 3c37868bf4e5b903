#include "models/language/checkpoint.h"

#include <set>

#include "core/error.h"
#include "core/hash.h"
#include "core/json.h"
#include "dataset/text.h"
#include "models/pretrained.h"
#include "remote/hub.h"

namespace blindspot {
namespace {

constexpr const char* kAdapterConfig = "adapter_config.json";
constexpr const char* kAdapterWeights = "adapter_model.safetensors";

/// Transformers 5 keeps all in rope_parameters; earlier versions have rope_theta beside rope_scaling.
void read_rope(const Json& json, nn::DecoderConfig& config) {
  Json rope = {{"rope_theta", json.value("rope_theta", config.rope_base)}};
  for (const char* key : {"rope_scaling", "rope_parameters"}) {
    if (is_set(json, key)) rope.update(json[key]);
  }
  config.rope_base = rope["rope_theta"];
  const std::string type = rope.value("rope_type", rope.value("type", "default"));
  if (type == "llama3") {
    config.rope_scaling = {rope.at("factor"), rope.at("low_freq_factor"), rope.at("high_freq_factor"),
                           rope.at("original_max_position_embeddings")};
  } else if (type != "default") {
    throw Error("RoPE of type {} is not supported", type);
  }
}

std::string peft_name(const nn::Adapter::Place& place, char matrix) {
  return fmt::format("base_model.model.model.layers.{}.{}.lora_{}.weight", place.first, place.second, matrix);
}

}  // namespace

nn::DecoderConfig decoder_config(const Json& json) {
  const std::string family = json.value("model_type", "unknown");
  if (family != "llama" && family != "qwen3") {
    throw Error("the model is of type {}; the rephraser runs Llama 3, SmolLM2 and Qwen3", family);
  }
  for (const char* key : {"attention_bias", "mlp_bias", "use_sliding_window", "quantization_config"}) {
    if (is_set(json, key)) throw Error("models with {} are not supported", key);
  }
  if (json.value("hidden_act", "silu") != "silu") throw Error("only the activation silu is supported");

  nn::DecoderConfig config = {.vocabulary = size_of(json, "vocab_size"),
                              .width = size_of(json, "hidden_size"),
                              .inner_width = size_of(json, "intermediate_size"),
                              .layers = size_of(json, "num_hidden_layers"),
                              .heads = size_of(json, "num_attention_heads"),
                              .key_heads = size_of(json, "num_key_value_heads"),
                              .norm_epsilon = json.at("rms_norm_eps"),
                              .head_norms = family == "qwen3",
                              .tied = is_set(json, "tie_word_embeddings")};
  config.head_width = is_set(json, "head_dim") ? size_of(json, "head_dim") : config.width / config.heads;
  read_rope(json, config);
  return config;
}

LoadedDecoder load_decoder(const std::string& model, torch::Device device, Progress& progress) {
  const fs::path config_file = model_file(model, "config.json", progress);
  const nn::DecoderConfig config = from_json_file(config_file, decoder_config);
  nn::Weights weights = nn::read_weights(fetch_weights(model, progress));

  std::uint64_t hash = stable_hash(read_file(config_file));
  nn::Decoder decoder(config, [&](const std::string& name, at::IntArrayRef shape) {
    const nn::Tensor stored = weights.at(name, shape);
    weights.tensors.erase(name);
    hash = stable_hash({static_cast<const char*>(stored.data_ptr()), stored.nbytes()}, hash);
    return stored.to(device, device.is_cpu() ? torch::kFloat : torch::kBFloat16);
  });
  return {std::move(decoder), hash};
}

std::string read_chat_template(const std::string& model, Progress& progress) {
  std::string inside =
      from_json_file(model_file(model, "tokenizer_config.json", progress), [](const Json& json) {
        return is_set(json, "chat_template") ? json["chat_template"].get<std::string>() : "";
      });
  if (!inside.empty()) return inside;
  const auto beside = find_model_file(model, "chat_template.jinja", progress);
  return beside ? read_text(*beside, kMaxConfigBytes) : "";
}

nn::Adapter read_adapter(const fs::path& folder, const nn::Decoder& decoder) {
  const auto [rank, scale] = from_json_file(folder / kAdapterConfig, [](const Json& json) {
    if (json.at("peft_type") != "LORA") throw Error("only LoRA adapters are supported");
    for (const char* key :
         {"use_dora", "rank_pattern", "alpha_pattern", "alora_invocation_tokens", "layer_replication"}) {
      if (is_set(json, key)) throw Error("adapters with {} are not supported", key);
    }
    const int r = size_of(json, "r");
    return std::pair(r,
                     json.at("lora_alpha").get<double>() / (is_set(json, "use_rslora") ? std::sqrt(r) : r));
  });

  nn::Weights weights = nn::read_weights(folder / kAdapterWeights);
  const auto take = [&](const std::string& name, at::IntArrayRef shape) {
    nn::Tensor tensor =
        weights.at(name, shape).to(decoder.device(), torch::kFloat, /*non_blocking=*/false, /*copy=*/true);
    weights.tensors.erase(name);
    return tensor;
  };
  nn::Adapter adapter = {.scale = scale};
  for (int layer = 0; layer < decoder.config().layers; ++layer) {
    for (const auto& [name, weight] : decoder.projections(layer)) {
      const nn::Adapter::Place place = {layer, name};
      if (!weights.tensors.contains(peft_name(place, 'A'))) continue;
      adapter.updates[place] = {take(peft_name(place, 'A'), {rank, weight.size(1)}),
                                take(peft_name(place, 'B'), {weight.size(0), rank})};
    }
  }
  if (!weights.tensors.empty()) {
    throw Error("{} has {}, which fits no projection of this model", folder.string(),
                weights.tensors.begin()->first);
  }
  if (adapter.updates.empty()) throw Error("{} holds no weights", folder.string());
  return adapter;
}

void write_adapter(const fs::path& folder, const nn::Adapter& adapter, const std::string& model) {
  nn::Weights weights = {.metadata = {{"format", "pt"}}};
  std::set<int> layers;
  std::set<std::string> projections;
  for (const auto& [place, update] : adapter.updates) {
    weights.tensors[peft_name(place, 'A')] = update.down.detach().cpu();
    weights.tensors[peft_name(place, 'B')] = update.up.detach().cpu();
    layers.insert(place.first);
    projections.insert(place.second.substr(place.second.find('.') + 1));
  }
  const std::int64_t rank = adapter.updates.begin()->second.down.size(0);
  nn::write_weights(folder / kAdapterWeights, weights);
  write_file(folder / kAdapterConfig, pretty({{"peft_type", "LORA"},
                                              {"task_type", "CAUSAL_LM"},
                                              {"base_model_name_or_path", model},
                                              {"r", rank},
                                              {"lora_alpha", adapter.scale * rank},
                                              {"target_modules", projections},
                                              {"layers_to_transform", layers}}));
}

}  // namespace blindspot
