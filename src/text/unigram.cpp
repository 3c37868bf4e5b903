#include "text/unigram.h"

#include <cmath>

#include "core/base64.h"
#include "core/error.h"
#include "text/pattern.h"
#include "text/unicode.h"

namespace blindspot {
namespace {

/// How far the score of an unknown character lies below that of the rarest piece.
constexpr double kUnknownPenalty = 10;

/// T5's other normalizers only tidy spaces, which splitting into words drops anyway.
CharacterMap character_map(const Json& normalizer) {
  if (normalizer.is_null()) return CharacterMap();
  CharacterMap map;
  for (const Json& step : normalizer.value("normalizers", Json::array({normalizer}))) {
    if (step.at("type") == "Precompiled") {
      map = CharacterMap(from_base64(step.at("precompiled_charsmap").get<std::string>()));
    } else if (step["type"] != "Strip" && step.value("pattern", Json()) != Json{{"Regex", " {2,}"}}) {
      throw Error("the normalizer {} is not supported", step["type"].dump());
    }
  }
  return map;
}

}  // namespace

Unigram::Unigram(const Json& definition)
    : normalise_(character_map(definition.at("normalizer"))), unknown_{definition.at("model").at("unk_id")} {
  const Json& model = definition["model"];
  if (model.value("byte_fallback", false)) throw Error("Unigram with byte_fallback is not supported");
  int id = 0;
  for (const Json& entry : model.at("vocab")) {
    const auto [text, score] = entry.get<std::pair<std::string, double>>();
    pieces_[text] = {id++, score};
    longest_ = std::max(longest_, text.size());
    unknown_.score = std::min(unknown_.score, score - kUnknownPenalty);
  }
  for (const Json& token : definition.at("added_tokens")) {
    if (token.at("special")) pieces_.erase(token.at("content").get<std::string>());
  }
}

void Unigram::cut(std::string_view word, Tokens& tokens) const {
  /// The last piece of the best way to cut the word up to some byte.
  struct Step {
    double total = -HUGE_VAL;
    std::size_t from = 0;
    int id = 0;
  };
  std::vector<Step> best(word.size() + 1);
  best[0].total = 0;
  for (const Character& character : characters_of(word)) {
    const std::size_t from = character.bytes.data() - word.data();
    const auto offer = [&](std::size_t length, const Piece& piece) {
      const double total = best[from].total + piece.score;
      if (total > best[from + length].total) best[from + length] = {total, from, piece.id};
    };
    for (std::size_t length = 1; length <= std::min(longest_, word.size() - from); ++length) {
      const auto found = pieces_.find(std::string(word.substr(from, length)));
      if (found != pieces_.end()) offer(length, found->second);
    }
    offer(character.bytes.size(), unknown_);
  }

  Tokens backwards;
  for (std::size_t end = word.size(); end > 0; end = best[end].from) {
    // A run of unknown characters is one token.
    const bool runs_on = best[end].id == unknown_.id && !backwards.empty() && backwards.back() == unknown_.id;
    if (!runs_on) backwards.push_back(best[end].id);
  }
  tokens.insert(tokens.end(), backwards.rbegin(), backwards.rend());
}

Tokens Unigram::operator()(std::string_view text) const {
  // The vocabulary writes the start of a word as ▁.
  static const Pattern kMarkedWord("▁[^▁]*");
  const std::string clean = normalise_(text);
  Tokens tokens;
  for (const std::string_view spaced : words_of(clean)) {
    const std::string marked = fmt::format("{}{}", spaced.starts_with("▁") ? "" : "▁", spaced);
    for (const std::string_view word : kMarkedWord.matches(marked)) cut(word, tokens);
  }
  return tokens;
}

}  // namespace blindspot
