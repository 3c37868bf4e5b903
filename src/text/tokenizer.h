#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "text/byte_pairs.h"
#include "text/pattern.h"

namespace blindspot {

/// A byte-level BPE tokenizer in Hugging Face's format, as SmolLM2, Llama 3 and Qwen3 have.
class Tokenizer {
 public:
  /// Reads a tokenizer.json. Refuses one with a step that it would not follow exactly.
  static Tokenizer read(const fs::path& file);
  explicit Tokenizer(const Json& definition);

  /// Text that spells a special token stays text, so no caption can end a turn of a chat.
  Tokens encode(std::string_view text) const;
  /// Leaves special tokens out.
  std::string decode(std::span<const int> tokens) const;
  /// The id of a special token, such as "<|im_end|>".
  int special(const std::string& name) const;

 private:
  void add_pre_tokenizer(const Json& step);
  void encode_plain(std::string_view text, Tokens& tokens) const;

  BytePairs pairs_;
  bool composes_ = false;  ///< Whether text is first brought to NFC.
  std::vector<Pattern> splits_;
  std::map<std::string, int> special_;
  std::map<int, std::string> added_;  ///< Ordinary tokens that are matched before any splitting.
};

}  // namespace blindspot
