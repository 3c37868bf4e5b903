#pragma once

#include <map>

#include "core/files.h"
#include "dataset/paths.h"

// The files that may say what an ONNX file does not: its classes, and how to feed it.

namespace blindspot {

inline constexpr std::string_view kHubConfig = "config.json";
inline constexpr std::string_view kHubProcessor = "preprocessor_config.json";

inline bool is_onnx(const fs::path& file) {
  return extension_of(file) == ".onnx";
}

/// Where the user may say it.
inline fs::path card_file(const fs::path& onnx) {
  return onnx.string() + ".yaml";
}

/// Where Hugging Face keeps a config file: beside the model, or above its `onnx` folder.
inline fs::path hub_file(const fs::path& onnx, std::string_view name) {
  const fs::path folder = fs::absolute(onnx).lexically_normal().parent_path();
  return (folder.filename() == "onnx" && !fs::exists(folder / name) ? folder.parent_path() : folder) / name;
}

/// Every file that makes up a model, by where it would lie if the model were copied to `copy`.
std::map<fs::path, fs::path> files_of_model(const fs::path& model, const fs::path& copy);

void copy_model(const fs::path& model, const fs::path& copy);

}  // namespace blindspot
