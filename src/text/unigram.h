#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "text/byte_pairs.h"
#include "text/character_map.h"

namespace blindspot {

/// T5's way from text to tokens: it cuts each word into the pieces that are likeliest together
/// (Kudo, arXiv:1804.10959).
class Unigram {
 public:
  /// From a whole tokenizer.json.
  explicit Unigram(const Json& definition);

  Tokens operator()(std::string_view text) const;

 private:
  struct Piece {
    int id = 0;
    double score = 0;  ///< The logarithm of its chance.
  };

  void cut(std::string_view word, Tokens& tokens) const;

  CharacterMap normalise_;
  std::unordered_map<std::string, Piece> pieces_;
  Piece unknown_;
  std::size_t longest_ = 0;  ///< In bytes.
};

}  // namespace blindspot
