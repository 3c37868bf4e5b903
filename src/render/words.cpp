#include "render/words.h"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace blindspot {
namespace {

bool is_plural_of(std::string_view plural, std::string_view noun) {
  if (noun == "person" && plural == "people") return true;
  if (noun.ends_with('y') && plural.ends_with("ies")) {
    return noun.substr(0, noun.size() - 1) == plural.substr(0, plural.size() - 3);
  }
  if (!plural.starts_with(noun)) return false;
  plural.remove_prefix(noun.size());
  return plural == "s" || plural == "es" || plural == "ses";
}

bool take_phrase(WordSpan& words, std::string_view phrase) {
  WordSpan rest = words;
  for (const auto word : std::views::split(phrase, ' ')) {
    if (rest.empty() || !std::ranges::equal(rest.front(), word)) return false;
    rest = rest.subspan(1);
  }
  words = rest;
  return true;
}

}  // namespace

Words split_words(std::string_view text) {
  Words words;
  unsigned char previous = ' ';
  const auto in_word = [](unsigned char c) { return c >= 0x80 || std::isalnum(c); };
  for (const unsigned char c : text) {
    if (in_word(c)) {
      if (!in_word(previous) || (std::islower(previous) && std::isupper(c))) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(c));
    } else if (c == ',') {
      words.emplace_back(",");
    } else if (std::string_view(".;!?\n").contains(c)) {
      words.emplace_back(".");
    }
    previous = c;
  }
  return words;
}

bool same_noun(std::string_view a, std::string_view b) {
  return a == b || is_plural_of(a, b) || is_plural_of(b, a);
}

bool take(WordSpan& words, std::string_view phrases) {
  for (const auto phrase : std::views::split(phrases, '|')) {
    if (take_phrase(words, {phrase.begin(), phrase.end()})) return true;
  }
  return false;
}

}  // namespace blindspot
