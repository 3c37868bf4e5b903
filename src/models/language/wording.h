#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "render/prompt.h"
#include "roles/rephraser.h"
#include "text/grammar.h"

namespace blindspot {

/// What a rewrite may say, in words that the renderer reads: a main condition and its strength, perhaps one
/// more, and perhaps more objects of a class. "Heavy rain, very dim light, two more buses far away."
class Wording {
 public:
  Wording(const RephraserOptions& options, const Tokenizer& tokenizer);

  /// The rewrites that open with the condition of that name; with any that is allowed, if it is empty.
  const Grammar& grammar(const std::string& main) const;
  /// Whether the renderer would read into `text` the main condition, and nothing forbidden.
  bool valid(const std::string& text, const std::string& main) const;

 private:
  std::set<Condition> allowed_;
  std::vector<std::string> classes_;
  std::map<std::optional<Condition>, Grammar> grammars_;  ///< By main condition.
};

}  // namespace blindspot
