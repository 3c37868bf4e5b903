#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/json.h"

namespace blindspot {

using Tokens = std::vector<int>;

/// Byte-level byte-pair encoding: the "model" of a tokenizer.json.
class BytePairs {
 public:
  explicit BytePairs(const Json& model);

  /// Appends the tokens of one word. A byte that has no token is left out, as Hugging Face leaves it.
  void encode(std::string_view word, Tokens& tokens) const;
  /// Empty for an id outside the vocabulary.
  std::string_view bytes(int token) const;

 private:
  struct Merge {
    int rank = 0;
    int result = 0;
  };

  Tokens merged(Tokens symbols) const;

  std::unordered_map<std::string, int> ids_;
  std::unordered_map<int, std::string> bytes_;
  std::unordered_map<std::uint64_t, Merge> merges_;  ///< By the two ids.
  bool whole_words_first_;
  std::string word_end_;  ///< CLIP writes this after a word's last byte.
};

}  // namespace blindspot
