#include "text/encoder_tokenizer.h"

#include "core/error.h"
#include "core/parse_json.h"
#include "dataset/text.h"
#include "text/pattern.h"
#include "text/unicode.h"
#include "text/unigram.h"
#include "text/word_pieces.h"

namespace blindspot {
namespace {

constexpr const char* kClipWordEnd = "</w>";

Tokens clip_tokens(const BytePairs& pairs, std::string_view text) {
  static const Pattern kWord(R"('s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+)");
  const std::string clean = lower_case(normalised(text, Form::composed));
  Tokens tokens;
  for (const std::string_view word : kWord.matches(clean)) pairs.encode(word, tokens);
  return tokens;
}

/// The tokenizer.json that CLIP's two older files stand for.
Json clip_definition(const Json& vocabulary, std::string_view merges) {
  std::vector<std::string_view> lines = lines_of(merges);
  std::erase_if(lines, [](std::string_view line) { return line.empty() || line.starts_with("#version"); });
  return {
      {"model",
       {{"type", "BPE"}, {"end_of_word_suffix", kClipWordEnd}, {"vocab", vocabulary}, {"merges", lines}}}};
}

int added_token(const Json& definition, const std::string& content) {
  for (const Json& token : definition.at("added_tokens")) {
    if (token.at("content") == content) return token.at("id");
  }
  throw Error("the tokenizer has no special token {}", content);
}

}  // namespace

EncoderTokenizer EncoderTokenizer::read(const fs::path& file) {
  const std::string text = read_text(file);
  try {
    const Json json = parse_model_json(text);
    if (file.filename() != "vocab.json") return EncoderTokenizer(json);
    return EncoderTokenizer(clip_definition(json, read_text(file.parent_path() / "merges.txt")));
  } catch (const std::exception& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

EncoderTokenizer::EncoderTokenizer(const Json& definition) {
  const Json& model = definition.at("model");
  if (model.value("end_of_word_suffix", Json()) == kClipWordEnd) {
    cut_ = std::bind_front(clip_tokens, BytePairs(model));
    start_ = model["vocab"].at("<|startoftext|>");
    pad_ = end_ = model["vocab"].at("<|endoftext|>");
  } else if (model.contains("unk_id")) {
    cut_ = Unigram(definition);
    end_ = added_token(definition, "</s>");
    pad_ = added_token(definition, "<pad>");
  } else if (model.contains("max_input_chars_per_word")) {
    cut_ = WordPieces(definition);
    start_ = added_token(definition, "[CLS]");
    end_ = added_token(definition, "[SEP]");
    pad_ = added_token(definition, "[PAD]");
  } else {
    throw Error("the tokenizer is not that of CLIP, T5 or BERT");
  }
}

Tokens EncoderTokenizer::encode(std::string_view text, int limit) const {
  Tokens tokens = cut_(normalised(text, Form::as_is));
  if (start_) tokens.insert(tokens.begin(), *start_);
  if (std::ssize(tokens) >= limit) tokens.resize(limit - 1);
  tokens.push_back(end_);
  return tokens;
}

Tokens EncoderTokenizer::padded(std::string_view text, int length) const {
  Tokens tokens = encode(text, length);
  tokens.resize(length, pad_);
  return tokens;
}

}  // namespace blindspot
