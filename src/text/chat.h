#pragma once

#include <string>
#include <string_view>

#include "text/tokenizer.h"

namespace blindspot {

/// How a model wants one exchange laid out: ChatML (SmolLM2, Qwen3) or Llama 3's headers.
class ChatFormat {
 public:
  /// Recognises the family from the model's Jinja chat template, which is not run. Keeps `tokenizer`.
  ChatFormat(const Tokenizer& tokenizer, std::string_view chat_template);

  /// All that comes before the first token of the answer. A model that can think aloud is told not to.
  Tokens prompt(std::string_view system, std::string_view user) const;
  /// An answer and the end of its turn, as a trainer scores it.
  Tokens answer(std::string_view text) const;
  int end_of_turn() const { return end_of_turn_; }

 private:
  /// The header of a turn, and its text.
  void open_turn(const std::string& role, std::string_view text, Tokens& tokens) const;
  void close_turn(Tokens& tokens) const;
  void append(std::string_view text, Tokens& tokens) const;

  const Tokenizer& tokenizer_;
  bool llama_;
  int end_of_turn_ = 0;
  std::string system_opening_;
  std::string answer_opening_;
};

}  // namespace blindspot
