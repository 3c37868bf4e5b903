#include "models/pretrained.h"

#include <set>

#include "remote/hub.h"

namespace blindspot {

bool is_set(const Json& config, const char* key) {
  return config.contains(key) && !config[key].empty() && config[key] != false;
}

int size_of(const Json& config, const char* key) {
  const int size = config.at(key);
  if (size <= 0) throw Error("{} must be above 0", key);
  return size;
}

fs::path fetch_weights(const std::string& model, Progress& progress, const std::string& stem) {
  const std::string whole = stem + ".safetensors";
  if (const auto found = find_model_file(model, whole, progress)) return *found;
  const auto index = find_model_file(model, whole + ".index.json", progress);
  if (!index) return model_file(model, whole, progress);
  const auto shards = from_json_file(*index, [](const Json& json) {
    return std::set<std::string>(json.at("weight_map").begin(), json.at("weight_map").end());
  });
  for (const std::string& shard : shards) model_file(model, fs::path(stem).replace_filename(shard), progress);
  return *index;
}

}  // namespace blindspot
