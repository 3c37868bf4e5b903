#include "text/unicode.h"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "core/error.h"
#include "text/pattern.h"

namespace blindspot {
namespace {

const utf8proc_uint8_t* bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

}  // namespace

std::string normalised(std::string_view text, Form form) {
  const int options = form == Form::as_is ? 0
                                          : UTF8PROC_STABLE | (form == Form::composed ? UTF8PROC_COMPOSE
                                                                                      : UTF8PROC_DECOMPOSE);
  utf8proc_uint8_t* result = nullptr;
  const auto length =
      utf8proc_map(bytes(text), text.size(), &result, static_cast<utf8proc_option_t>(options));
  if (length < 0) throw Error("this text is not UTF-8: {:?}", text.substr(0, 80));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  return {result, result + length};
}

std::vector<Character> characters_of(std::string_view text) {
  std::vector<Character> characters;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = std::max<utf8proc_ssize_t>(utf8proc_iterate(bytes(text), text.size(), &code), 1);
    characters.push_back({static_cast<char32_t>(code), text.substr(0, length)});
    text.remove_prefix(length);
  }
  return characters;
}

std::string lower_case(std::string_view text) {
  std::string result;
  for (const Character& character : characters_of(text)) {
    std::array<utf8proc_uint8_t, 4> small{};
    result.append(small.begin(),
                  small.begin() + utf8proc_encode_char(utf8proc_tolower(character.code), small.data()));
    if (character.code == U'İ') result += "\u0307";  // The one capital that becomes two characters.
  }
  return result;
}

std::vector<std::string_view> words_of(std::string_view text) {
  static const Pattern kWord(R"(\S+)");
  return kWord.matches(text);
}

}  // namespace blindspot
