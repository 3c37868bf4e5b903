#pragma once

#include <string>

#include "core/error.h"
#include "core/parse_json.h"
#include "core/progress.h"
#include "dataset/text.h"

// What the readers of all models in Hugging Face's layout share.

namespace blindspot {

inline constexpr std::uintmax_t kMaxConfigBytes = 16 << 20;

/// What `use` makes of a JSON file. Its errors come to name the file.
auto from_json_file(const fs::path& file, const auto& use) {
  const std::string text = read_text(file, kMaxConfigBytes);
  try {
    return use(parse_json(text));
  } catch (const std::exception& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

/// Whether a setting is there, and neither null, false nor empty.
bool is_set(const Json& config, const char* key);

/// A setting that must be a whole number above 0.
int size_of(const Json& config, const char* key);

/// `stem`.safetensors of a folder or Hugging Face id, or its index once all the shards are at hand.
/// `stem` may start with a subfolder.
fs::path fetch_weights(const std::string& model, Progress& progress, const std::string& stem = "model");

}  // namespace blindspot
