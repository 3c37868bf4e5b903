#include "models/diffusion/adapter_files.h"

#include "core/error.h"
#include "core/parse_json.h"
#include "models/diffusion/checkpoint.h"

namespace blindspot {
namespace {

using nn::Tensor;

constexpr const char* kPeftAdapter = "adapter_model.safetensors";

constexpr std::array<std::pair<std::string_view, Adapted>, 9> kPrefixes = {{
    {"unet.", Adapted::denoiser},
    {"transformer.", Adapted::denoiser},
    {"base_model.model.", Adapted::denoiser},
    {"lycoris_", Adapted::denoiser},
    {"lora_unet_", Adapted::denoiser},
    {"lora_transformer_", Adapted::denoiser},
    {"text_encoder.", Adapted::text_encoder},
    {"lora_te_", Adapted::text_encoder},
    {"lora_te1_", Adapted::text_encoder},
}};

/// The ways in which a tensor's name ends, and what we call each.
constexpr std::array<std::pair<std::string_view, const char*>, 13> kEndings = {{
    {".lora_A.weight", "down"},
    {".lora_down.weight", "down"},
    {".lora.down.weight", "down"},
    {".lora_B.weight", "up"},
    {".lora_up.weight", "up"},
    {".lora.up.weight", "up"},
    {".alpha", "alpha"},
    {".lokr_w1", "w1"},
    {".lokr_w1_a", "w1_a"},
    {".lokr_w1_b", "w1_b"},
    {".lokr_w2", "w2"},
    {".lokr_w2_a", "w2_a"},
    {".lokr_w2_b", "w2_b"},
}};

/// One spelling of a layer's name, for formats that keep its dots and for those that do not.
std::string spelling(std::string_view layer) {
  std::string name(layer);
  std::ranges::replace(name, '.', '_');
  return name.starts_with("text_model_") ? name.substr(std::strlen("text_model_")) : name;
}

/// The tensors of each layer of one network, under our names.
std::map<std::string, nn::Weights> by_layer(const nn::Weights& adapter, Adapted network) {
  std::map<std::string, nn::Weights> layers;
  for (const auto& [name, tensor] : adapter.tensors) {
    std::string_view layer = name;
    const auto ending = std::ranges::find_if(kEndings, [&](auto& end) { return layer.ends_with(end.first); });
    if (ending == kEndings.end()) throw Error("{} is no part of plain LoRA or LoKr", name);
    layer.remove_suffix(ending->first.size());
    const auto prefix =
        std::ranges::find_if(kPrefixes, [&](auto& own) { return layer.starts_with(own.first); });
    if (prefix != kPrefixes.end()) layer.remove_prefix(prefix->first.size());
    if ((prefix == kPrefixes.end() ? Adapted::denoiser : prefix->second) != network) continue;
    nn::Weights& own = layers[spelling(layer)];
    own.origin = layer;
    own.tensors[ending->second] = tensor;
  }
  return layers;
}

/// PEFT's settings: in the file's metadata under the network's name, or beside the file.
nn::Config peft_settings(const nn::Weights& adapter, Adapted network, const fs::path& file) {
  nn::Config settings = {Json::object(), "its settings"};
  if (const auto beside = adapter_settings(file)) settings = read_config(*beside);
  if (const auto found = adapter.metadata.find("lora_adapter_metadata"); found != adapter.metadata.end()) {
    const Json all = parse_model_json(found->second);
    for (const auto& [key, value] : all.items()) {
      if (key.starts_with("text_encoder") == (network == Adapted::text_encoder))
        settings.settings[key.substr(key.find('.') + 1)] = value;
    }
  }
  settings.require(R"({"alpha_pattern": {}})");
  return settings;
}

/// What a layer's tensors add to its weight, with the rows of that.
Tensor change(const nn::Weights& layer, const nn::Config& settings, torch::Device device) {
  const auto has = [&](const std::string& name) { return layer.tensors.contains(name); };
  const auto take = [&](const std::string& name) { return layer.at(name).to(device, torch::kFloat32); };
  double scale = 1;
  const auto product = [&](const std::string& left, const std::string& right) {
    const double rank = layer.at(right).size(0);
    const double alpha =
        has("alpha") ? layer.at("alpha").item<double>() : settings.number("lora_alpha", rank);
    scale = alpha / (settings.flag("use_rslora", false) ? std::sqrt(rank) : rank);
    return take(left).flatten(1).mm(take(right).flatten(1));
  };
  const auto factor = [&](const std::string& name) {
    return has(name) ? take(name).flatten(1) : product(name + "_a", name + "_b");
  };
  Tensor unscaled =
      has("w1") || has("w1_a") ? torch::kron(factor("w1"), factor("w2")) : product("up", "down");
  return unscaled.mul_(scale);
}

}  // namespace

fs::path find_adapter(const fs::path& file_or_folder) {
  if (!fs::is_directory(file_or_folder)) return file_or_folder;
  return file_or_folder / (fs::exists(file_or_folder / kPeftAdapter) ? kPeftAdapter : kTunedAdapter);
}

std::optional<fs::path> adapter_settings(const fs::path& file) {
  const fs::path beside = file.parent_path() / "adapter_config.json";
  return file.filename() == kPeftAdapter && fs::exists(beside) ? std::optional(beside) : std::nullopt;
}

void merge_adapter(nn::Weights& weights, Adapted network, const fs::path& file, torch::Device device) {
  std::map<std::string, Tensor*> targets;
  for (auto& [name, tensor] : weights.tensors) {
    if (name.ends_with(".weight")) targets[spelling(name.substr(0, name.rfind('.')))] = &tensor;
  }
  const nn::Weights adapter = nn::read_weights(file);
  try {
    if (adapter.tensors.empty()) throw Error("it holds no tensors");
    const nn::Config settings = peft_settings(adapter, network, file);
    for (const auto& [name, layer] : by_layer(adapter, network)) {
      if (!targets.contains(name)) throw Error("the model has no layer {}", layer.origin);
      Tensor& weight = *targets[name];
      const Tensor added = change(layer, settings, device);
      if (added.numel() != weight.numel() || added.size(0) != weight.size(0))
        throw Error("the model's {} has another shape", layer.origin);
      weight = (weight.to(device) + added.reshape(weight.sizes())).to(weight.dtype());
    }
  } catch (const c10::OutOfMemoryError&) {
    throw;
  } catch (const c10::Error& error) {
    throw Error("cannot use the adapter {}: {}", file.string(), error.what_without_backtrace());
  } catch (const std::exception& error) {
    throw Error("cannot use the adapter {}: {}", file.string(), error.what());
  }
}

}  // namespace blindspot
