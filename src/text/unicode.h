#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace blindspot {

enum class Form { as_is, composed, decomposed };

/// `text` in NFC or NFD if asked. Throws if it is not UTF-8.
std::string normalised(std::string_view text, Form form);

// The rest take valid UTF-8.

struct Character {
  char32_t code = 0;
  std::string_view bytes;
};

std::vector<Character> characters_of(std::string_view text);

/// With each character of any script in lower case, whatever stands around it.
std::string lower_case(std::string_view text);

/// What lies between Unicode's white space.
std::vector<std::string_view> words_of(std::string_view text);

}  // namespace blindspot
