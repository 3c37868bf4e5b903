#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace blindspot {

/// A regular expression of a tokenizer.json. Any thread may use it.
class Pattern {
 public:
  explicit Pattern(const std::string& expression);

  /// The matches in valid UTF-8 that are not empty, from the left.
  std::vector<std::string_view> matches(std::string_view text) const;
  /// Cuts valid UTF-8 before and after each match, and appends the pieces, matched or not.
  void split(std::string_view text, std::vector<std::string_view>& pieces) const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace blindspot
