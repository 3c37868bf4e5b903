#include "text/tokenizer.h"

#include "core/error.h"
#include "core/parse_json.h"
#include "text/unicode.h"

namespace blindspot {
namespace {

constexpr std::uintmax_t kMaxDefinitionBytes = 256 << 20;

/// How a ByteLevel step splits, unless told not to.
constexpr const char* kWords =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

}  // namespace

Tokenizer Tokenizer::read(const fs::path& file) {
  const std::string text = read_file(file, kMaxDefinitionBytes);
  try {
    return Tokenizer(parse_model_json(text));
  } catch (const std::exception& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

Tokenizer::Tokenizer(const Json& definition) : pairs_(definition.at("model")) {
  if (const Json& normalizer = definition.at("normalizer"); !normalizer.is_null()) {
    composes_ = normalizer.at("type") == "NFC";
    if (!composes_) throw Error("the normalizer {} is not supported", normalizer.at("type").dump());
  }
  add_pre_tokenizer(definition.at("pre_tokenizer"));
  for (const Json& token : definition.at("added_tokens")) {
    const std::string content = token.at("content");
    if (token.at("special")) {
      special_[content] = token.at("id");
    } else if (content.empty() || token.at("lstrip") || token.at("rstrip") || token.at("single_word")) {
      throw Error("the added token \"{}\" depends on the text around it, which is not supported", content);
    } else {
      added_[token.at("id")] = content;
    }
  }
}

void Tokenizer::add_pre_tokenizer(const Json& step) {
  const Json& type = step.at("type");
  if (type == "Sequence") {
    for (const Json& inner : step.at("pretokenizers")) add_pre_tokenizer(inner);
  } else if (type == "Digits") {
    splits_.emplace_back(step.at("individual_digits") ? R"(\p{N})" : R"(\p{N}+)");
  } else if (type == "Split" && step.at("behavior") == "Isolated") {
    splits_.emplace_back(step.at("pattern").at("Regex").get<std::string>());
  } else if (type == "ByteLevel" && !step.at("add_prefix_space")) {
    if (step.value("use_regex", true)) splits_.emplace_back(kWords);
  } else {
    throw Error("this {} pre-tokenizer is not supported", type.dump());
  }
}

Tokens Tokenizer::encode(std::string_view text) const {
  Tokens tokens;
  std::size_t plain_from = 0;
  for (std::size_t at = 0; at < text.size();) {
    int token = 0;
    std::size_t longest = 0;
    for (const auto& [id, content] : added_) {
      if (content.size() > longest && text.substr(at).starts_with(content)) {
        token = id;
        longest = content.size();
      }
    }
    if (longest == 0) {
      ++at;
      continue;
    }
    encode_plain(text.substr(plain_from, at - plain_from), tokens);
    tokens.push_back(token);
    plain_from = at += longest;
  }
  encode_plain(text.substr(plain_from), tokens);
  return tokens;
}

void Tokenizer::encode_plain(std::string_view text, Tokens& tokens) const {
  const std::string clean = normalised(text, composes_ ? Form::composed : Form::as_is);
  std::vector<std::string_view> words = {clean};
  for (const Pattern& pattern : splits_) {
    for (const std::string_view piece : std::exchange(words, {})) pattern.split(piece, words);
  }
  for (const std::string_view word : words) pairs_.encode(word, tokens);
}

std::string Tokenizer::decode(std::span<const int> tokens) const {
  std::string text;
  for (const int token : tokens) {
    if (std::ranges::any_of(special_, [&](const auto& entry) { return entry.second == token; })) continue;
    text += added_.contains(token) ? added_.at(token) : pairs_.bytes(token);
  }
  return text;
}

int Tokenizer::special(const std::string& name) const {
  const auto found = special_.find(name);
  if (found == special_.end()) throw Error("the tokenizer has no special token {}", name);
  return found->second;
}

}  // namespace blindspot
