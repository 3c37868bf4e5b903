#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace blindspot {

using Words = std::vector<std::string>;
using WordSpan = std::span<const std::string>;

/// Lower-case words, split at punctuation and camel case. A comma becomes the word ",", and whatever ends a
/// sentence becomes ".".
Words split_words(std::string_view text);

/// Whether two words are the same but for an English plural.
bool same_noun(std::string_view a, std::string_view b);

/// If one of the `phrases`, written "a|b c|d", opens `words`, moves past the first that does.
bool take(WordSpan& words, std::string_view phrases);

}  // namespace blindspot
