#include "text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/error.h"

namespace blindspot {
namespace {

/// The expressions are written for Oniguruma, whose \s is Unicode's White_Space. PCRE2's also takes U+180E.
std::string with_unicode_spaces(const std::string& expression) {
  std::string result;
  for (std::size_t at = 0; at < expression.size();) {
    const std::string unit = expression.substr(at, expression[at] == '\\' ? 2 : 1);
    result += unit == "\\s" ? "\\p{White_Space}" : unit == "\\S" ? "\\P{White_Space}" : unit;
    at += unit.size();
  }
  return result;
}

PCRE2_SPTR code_units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.data());
}

}  // namespace

Pattern::Pattern(const std::string& expression) {
  const std::string source = with_unicode_spaces(expression);
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_.reset(pcre2_compile(code_units(source), source.size(),
                            PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) throw Error("{} is not a regular expression", expression);
  pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);
}

std::vector<std::string_view> Pattern::matches(std::string_view text) const {
  std::vector<std::string_view> pieces;
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const PCRE2_SIZE* found = pcre2_get_ovector_pointer(match.get());
  std::size_t at = 0;
  while (at < text.size()) {
    const int status = pcre2_match(code_.get(), code_units(text), text.size(), at,
                                   PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, match.get(), nullptr);
    if (status == PCRE2_ERROR_NOMATCH) break;
    if (status < 0) throw Error("the tokenizer cannot split this text (PCRE2 error {})", status);
    pieces.push_back(text.substr(found[0], found[1] - found[0]));
    at = found[1];
  }
  return pieces;
}

void Pattern::split(std::string_view text, std::vector<std::string_view>& pieces) const {
  const char* at = text.data();
  for (const std::string_view match : matches(text)) {
    if (match.data() > at) pieces.emplace_back(at, match.data());
    pieces.push_back(match);
    at = match.data() + match.size();
  }
  if (const std::string_view rest = text.substr(at - text.data()); !rest.empty()) pieces.push_back(rest);
}

}  // namespace blindspot
