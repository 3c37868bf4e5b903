#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/random.h"
#include "text/tokenizer.h"

namespace blindspot {

/// One way to fill a slot of a sentence. Phrases depend on earlier ones through a set of bits.
struct Phrase {
  std::string text;   ///< Starts where a word or a mark starts. If empty, the slot may be skipped.
  double weight = 1;  ///< Counts in Grammar::draw alone.
  std::uint64_t sets = 0;
  std::uint64_t needs = 0;
  std::uint64_t shuns = 0;
};

using Slot = std::vector<Phrase>;

/// The sentences that take one phrase from each slot in turn. Every slot must have a phrase that fits,
/// whatever came before, and no sentence may be the start of another.
class Grammar {
 public:
  Grammar(const std::vector<Slot>& slots, const Tokenizer& tokenizer);

  /// The tokens that may follow `start`. None once the sentence is whole, or has left the grammar.
  Tokens next(std::span<const int> start) const;
  /// What next() offered before each token of a sentence; nothing if it is not a whole one of ours.
  std::optional<std::vector<Tokens>> choices(std::span<const int> sentence) const;
  /// A sentence by the phrases' weights.
  std::string draw(Random& random) const;

 private:
  struct Option : Phrase {
    Tokens tokens;
    bool fits(std::uint64_t bits) const { return (bits & needs) == needs && (bits & shuns) == 0; }
  };

  void collect(std::size_t slot, std::uint64_t bits, std::span<const int> rest, std::set<int>& found) const;

  std::vector<std::vector<Option>> slots_;
};

}  // namespace blindspot
