#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "text/byte_pairs.h"

namespace blindspot {

/// BERT's way from text to tokens: it cleans the text, sets punctuation apart, and cuts each word into the
/// longest known pieces from the left.
class WordPieces {
 public:
  /// From a whole tokenizer.json.
  explicit WordPieces(const Json& definition);

  Tokens operator()(std::string_view text) const;

 private:
  std::string cleaned(std::string_view text) const;
  Tokens cut(std::string_view word) const;

  std::unordered_map<std::string, int> ids_;
  std::string inner_mark_;  ///< Stands before every piece of a word but its first.
  int unknown_;
  std::size_t max_characters_;  ///< A longer word is unknown.
  bool lowers_;
  bool strips_accents_;
};

}  // namespace blindspot
