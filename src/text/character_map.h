#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace blindspot {

/// SentencePiece's compiled rules for normalising text: a trie, stored as a double array, whose leaves point
/// at replacements.
class CharacterMap {
 public:
  /// With no bytes, it changes nothing.
  explicit CharacterMap(std::string_view compiled = {});

  /// Follows Hugging Face, which replaces a short grapheme as a whole, or else its characters one by one.
  std::string operator()(std::string_view text) const;

 private:
  /// What the first rule that matches a start of `text` gives.
  std::optional<std::string_view> replacement(std::string_view text) const;

  std::vector<std::uint32_t> units_;
  std::string replacements_;  ///< Each ends in a zero byte.
};

}  // namespace blindspot
