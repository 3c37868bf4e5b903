#include "models/vision/processor.h"

#include "models/pretrained.h"
#include "remote/hub.h"

namespace blindspot {
namespace {

constexpr int kPillowBilinear = 2;
constexpr int kMaxSide = 8192;

/// Older files give a bare number where newer ones have an object.
int side_of(const Json& json, const char* key, const char* inner) {
  const Json size = json.value(key, Json::object());
  const int side = size.is_object() ? size.value(inner, 0) : size.is_null() ? 0 : size.get<int>();
  if (side < 0 || side > kMaxSide) throw Error("{} must be from 1 to {}", key, kMaxSide);
  return side;
}

Processor parse(const Json& whole) {
  const Json json = whole.value("image_processor", whole);
  if (!json.value("do_normalize", true)) throw Error("processors without do_normalize are not supported");
  const bool bare = json.value("size", Json()).is_number();
  return {.mean = json.at("image_mean"),
          .deviation = json.at("image_std"),
          .filter =
              json.value("resample", kPillowBilinear) == kPillowBilinear ? Filter::bilinear : Filter::bicubic,
          .shortest_edge = side_of(json, "size", "shortest_edge"),
          .longest_edge = side_of(json, bare ? "max_size" : "size", "longest_edge"),
          .crop = side_of(json, "crop_size", "height")};
}

}  // namespace

Processor read_processor(const std::string& model, Progress& progress) {
  constexpr const char* kOwnFile = "preprocessor_config.json";
  auto file = find_model_file(model, kOwnFile, progress);
  if (!file) file = find_model_file(model, "processor_config.json", progress);
  return from_json_file(file ? *file : model_file(model, kOwnFile, progress), parse);
}

}  // namespace blindspot
