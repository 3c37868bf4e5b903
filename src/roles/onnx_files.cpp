#include "roles/onnx_files.h"

namespace blindspot {

std::map<fs::path, fs::path> files_of_model(const fs::path& model, const fs::path& copy) {
  if (!is_onnx(model)) return {{copy, model}};
  std::map<fs::path, fs::path> files{{card_file(copy), card_file(model)}};
  // Weights that PyTorch and Optimum keep apart. The graph knows them by name.
  for (const char* ending : {".data", "_data"}) {
    const fs::path weights = model.string() + ending;
    files[copy.parent_path() / weights.filename()] = weights;
  }
  // Any program may have a config.json.
  if (const fs::path config = hub_file(model, kHubConfig);
      fs::is_regular_file(config) && read_file(config).contains("\"id2label\"")) {
    for (const std::string_view name : {kHubConfig, kHubProcessor})
      files[copy.parent_path() / name] = hub_file(model, name);
  }
  std::erase_if(files, [](const auto& entry) { return !fs::exists(entry.second); });
  files[copy] = model;
  return files;
}

void copy_model(const fs::path& model, const fs::path& copy) {
  if (is_onnx(copy)) fs::remove(card_file(copy));
  for (const auto& [to, from] : files_of_model(model, copy)) write_file(to, read_file(from));
}

}  // namespace blindspot
