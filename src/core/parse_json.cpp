#include "core/parse_json.h"

#include "core/error.h"

namespace blindspot {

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

}  // namespace blindspot
