#include "text/character_map.h"

#include <cstring>

#include "core/error.h"
#include "text/pattern.h"
#include "text/unicode.h"

namespace blindspot {
namespace {

constexpr std::size_t kMaxWholeGraphemeBytes = 5;

// The fields of a unit. A leaf has its highest bit set, so that no byte equals its label.
constexpr std::uint32_t kLeaf = 1U << 31;
constexpr std::uint32_t kLabel = kLeaf | 0xff;
constexpr std::uint32_t kHasLeaf = 1U << 8;

std::uint32_t to_children(std::uint32_t unit) {
  return (unit >> 10) << ((unit & 1U << 9) != 0 ? 8 : 0);
}

}  // namespace

CharacterMap::CharacterMap(std::string_view compiled) {
  if (compiled.empty()) return;
  std::uint32_t bytes = 0;
  std::memcpy(&bytes, compiled.data(), std::min(sizeof bytes, compiled.size()));
  if (sizeof bytes + bytes > compiled.size()) throw Error("its character map is cut short");
  if (bytes < sizeof bytes) throw Error("its character map has no entries");
  units_.resize(bytes / sizeof bytes);
  std::memcpy(units_.data(), compiled.data() + sizeof bytes, units_.size() * sizeof bytes);
  replacements_ = compiled.substr(sizeof bytes + bytes);
}

std::optional<std::string_view> CharacterMap::replacement(std::string_view text) const {
  std::uint32_t at = to_children(units_[0]);
  for (const unsigned char byte : text) {
    at ^= byte;
    if (byte == 0 || at >= units_.size() || (units_[at] & kLabel) != byte) break;
    const std::uint32_t unit = units_[at];
    at ^= to_children(unit);
    if ((unit & kHasLeaf) == 0) continue;
    if (at >= units_.size() || (units_[at] & ~kLeaf) >= replacements_.size())
      throw Error("the tokenizer's character map points past its end");
    return &replacements_[units_[at] & ~kLeaf];
  }
  return std::nullopt;
}

std::string CharacterMap::operator()(std::string_view text) const {
  if (units_.empty()) return std::string(text);
  static const Pattern kGrapheme(R"(\X)");
  std::string result;
  for (const std::string_view grapheme : kGrapheme.matches(text)) {
    if (const auto whole = replacement(grapheme); whole && grapheme.size() <= kMaxWholeGraphemeBytes) {
      result += *whole;
      continue;
    }
    for (const auto& [code, bytes] : characters_of(grapheme)) result += replacement(bytes).value_or(bytes);
  }
  return normalised(result, Form::as_is);  // Patterns trust their text to be UTF-8.
}

}  // namespace blindspot
