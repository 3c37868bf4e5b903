#include "text/word_pieces.h"

#include "core/error.h"
#include "text/pattern.h"
#include "text/unicode.h"

namespace blindspot {
namespace {

/// Punctuation and Chinese characters, each of which is a word.
constexpr const char* kLoners =
    R"([\p{P}!-/:-@\[-`{-~\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF})"
    R"(\x{20000}-\x{2A6DF}\x{2A700}-\x{2B81F}\x{2B920}-\x{2CEAF}\x{2F800}-\x{2FA1F}])";

std::string only(const Pattern& kept, std::string_view text) {
  std::string result;
  for (const std::string_view piece : kept.matches(text)) result += piece;
  return result;
}

}  // namespace

WordPieces::WordPieces(const Json& definition)
    : ids_(definition.at("model").at("vocab").get<decltype(ids_)>()),
      inner_mark_(definition["model"].at("continuing_subword_prefix")),
      unknown_(definition["model"]["vocab"].at(definition["model"].at("unk_token").get<std::string>())),
      max_characters_(definition["model"].at("max_input_chars_per_word").get<int>()),
      lowers_(definition.at("normalizer").at("lowercase")) {
  const Json& normalizer = definition["normalizer"];
  if (!normalizer.at("clean_text") || !normalizer.at("handle_chinese_chars") ||
      definition.at("pre_tokenizer").at("type") != "BertPreTokenizer") {
    throw Error("only BERT's steps are supported before WordPiece");
  }
  strips_accents_ = normalizer.at("strip_accents").is_null() ? lowers_ : normalizer["strip_accents"] == true;
}

std::string WordPieces::cleaned(std::string_view text) const {
  static const Pattern kPrinting(R"([\t\n\r]|[^\p{Cc}\p{Cf}\p{Co}\x{FFFD}]+)");
  static const Pattern kUnaccented(R"(\P{Mn}+)");
  std::string result = only(kPrinting, text);
  if (strips_accents_) result = only(kUnaccented, normalised(result, Form::decomposed));
  return lowers_ ? lower_case(result) : result;
}

Tokens WordPieces::cut(std::string_view word) const {
  if (characters_of(word).size() > max_characters_) return {unknown_};
  Tokens pieces;
  while (!word.empty()) {
    std::string piece = pieces.empty() ? "" : inner_mark_;
    const std::size_t marked = piece.size();
    piece += word;
    while (piece.size() > marked && !ids_.contains(piece)) piece.pop_back();
    if (piece.size() == marked) return {unknown_};
    pieces.push_back(ids_.at(piece));
    word.remove_prefix(piece.size() - marked);
  }
  return pieces;
}

Tokens WordPieces::operator()(std::string_view text) const {
  static const Pattern kLoner(kLoners);
  const std::string clean = cleaned(text);
  std::vector<std::string_view> words;
  for (const std::string_view spaced : words_of(clean)) kLoner.split(spaced, words);
  Tokens tokens;
  for (const std::string_view word : words) std::ranges::copy(cut(word), std::back_inserter(tokens));
  return tokens;
}

}  // namespace blindspot
