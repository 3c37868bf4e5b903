#pragma once

#include <string>

#include "core/files.h"
#include "core/json.h"
#include "core/progress.h"
#include "nn/language/decoder.h"

namespace blindspot {

struct LoadedDecoder {
  nn::Decoder decoder;
  std::uint64_t hash = 0;  ///< Of its configuration and weights.
};

/// From a config.json of Llama or Qwen3.
nn::DecoderConfig decoder_config(const Json& json);

/// Loads a Hugging Face id or folder: in float on a CPU, and in bfloat16 on anything else.
LoadedDecoder load_decoder(const std::string& model, torch::Device device, Progress& progress);

/// The text of a model's Jinja chat template; empty if it has none.
std::string read_chat_template(const std::string& model, Progress& progress);

/// Reads a folder that PEFT saved. Refuses all but plain LoRA on projections of `decoder`.
nn::Adapter read_adapter(const fs::path& folder, const nn::Decoder& decoder);

/// Writes a folder that PEFT loads on top of `model`.
void write_adapter(const fs::path& folder, const nn::Adapter& adapter, const std::string& model);

}  // namespace blindspot
