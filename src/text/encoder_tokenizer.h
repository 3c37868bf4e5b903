#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/files.h"
#include "text/byte_pairs.h"

namespace blindspot {

/// The tokenizer of a text encoder: CLIP's BPE, T5's Unigram or BERT's WordPiece. Text that spells a special
/// token stays text.
class EncoderTokenizer {
 public:
  /// Reads a tokenizer.json, or CLIP's vocab.json with the merges.txt beside it.
  static EncoderTokenizer read(const fs::path& file);
  /// From the content of a tokenizer.json.
  explicit EncoderTokenizer(const Json& definition);

  /// The text between its family's marks for start and end, cut short to `limit` tokens in all.
  Tokens encode(std::string_view text, int limit) const;
  /// The same, filled up to `length` as its family does: CLIP with its end mark, the others with their pad.
  Tokens padded(std::string_view text, int length) const;

 private:
  std::function<Tokens(std::string_view)> cut_;
  std::optional<int> start_;
  int end_ = 0;
  int pad_ = 0;
};

}  // namespace blindspot
