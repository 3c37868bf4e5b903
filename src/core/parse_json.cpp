#include "core/parse_json.h"

#include "core/error.h"

namespace blindspot {
namespace {

void require_small_floats(const Json& value) {
  if (value.is_number_float() && std::abs(value.get<double>()) >= 1e9)
    throw Error("the number {} is too large", value.dump());
  if (!value.is_structured()) return;
  for (const Json& inner : value) require_small_floats(inner);
}

}  // namespace

// The parser's own callback knows the depth, but makes it take quadratic time on an object of many objects.
Json parse_json(std::string_view text) {
  constexpr std::ptrdiff_t kMaxNesting = 64;
  std::ptrdiff_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    if (depth > kMaxNesting) throw Error("its JSON is nested over {} deep", kMaxNesting);
  }
  return Json::parse(text);
}

Json parse_model_json(std::string_view text) {
  Json value = parse_json(text);
  require_small_floats(value);
  return value;
}

}  // namespace blindspot
