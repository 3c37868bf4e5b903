#include "text/chat.h"

#include "core/error.h"
#include "dataset/text.h"

namespace blindspot {

ChatFormat::ChatFormat(const Tokenizer& tokenizer, std::string_view chat_template) : tokenizer_(tokenizer) {
  const auto has = [&](std::string_view mark) { return chat_template.contains(mark); };
  llama_ = has("<|start_header_id|>");
  if (!llama_ && !has("<|im_start|>")) {
    throw Error(
        "the model's chat template is not that of SmolLM2, Llama 3 or Qwen3; name an instruction-tuned model "
        "of these");
  }
  end_of_turn_ = tokenizer.special(llama_ ? "<|eot_id|>" : "<|im_end|>");
  // Llama 3.1 and later state a date. Their default stands in for today's, so that a seed keeps its meaning.
  if (has("Cutting Knowledge Date")) {
    system_opening_ = "Cutting Knowledge Date: December 2023\nToday Date: 26 Jul 2024\n\n";
  }
  if (has("enable_thinking")) answer_opening_ = "<think>\n\n</think>\n\n";
}

Tokens ChatFormat::prompt(std::string_view system, std::string_view user) const {
  Tokens tokens;
  if (llama_) tokens.push_back(tokenizer_.special("<|begin_of_text|>"));
  if (const std::string text = system_opening_ + std::string(trimmed(system)); !text.empty()) {
    open_turn("system", text, tokens);
    close_turn(tokens);
  }
  open_turn("user", trimmed(user), tokens);
  close_turn(tokens);
  open_turn("assistant", answer_opening_, tokens);
  return tokens;
}

Tokens ChatFormat::answer(std::string_view text) const {
  Tokens tokens = tokenizer_.encode(trimmed(text));
  close_turn(tokens);
  return tokens;
}

void ChatFormat::open_turn(const std::string& role, std::string_view text, Tokens& tokens) const {
  if (llama_) {
    tokens.push_back(tokenizer_.special("<|start_header_id|>"));
    append(role, tokens);
    tokens.push_back(tokenizer_.special("<|end_header_id|>"));
    append(fmt::format("\n\n{}", text), tokens);
  } else {
    tokens.push_back(tokenizer_.special("<|im_start|>"));
    append(fmt::format("{}\n{}", role, text), tokens);
  }
}

void ChatFormat::close_turn(Tokens& tokens) const {
  tokens.push_back(end_of_turn_);
  if (!llama_) append("\n", tokens);
}

void ChatFormat::append(std::string_view text, Tokens& tokens) const {
  std::ranges::copy(tokenizer_.encode(text), std::back_inserter(tokens));
}

}  // namespace blindspot
