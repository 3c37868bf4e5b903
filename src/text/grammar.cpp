#include "text/grammar.h"

namespace blindspot {

Grammar::Grammar(const std::vector<Slot>& slots, const Tokenizer& tokenizer) {
  for (const Slot& slot : slots) {
    std::vector<Option>& options = slots_.emplace_back();
    for (const Phrase& phrase : slot) options.push_back({phrase, tokenizer.encode(phrase.text)});
  }
}

void Grammar::collect(std::size_t slot, std::uint64_t bits, std::span<const int> rest,
                      std::set<int>& found) const {
  if (slot == slots_.size()) return;
  for (const Option& option : slots_[slot]) {
    if (!option.fits(bits)) continue;
    const auto [unread, unsaid] = std::ranges::mismatch(rest, option.tokens);
    if (unsaid == option.tokens.end()) {
      collect(slot + 1, bits | option.sets, {unread, rest.end()}, found);
    } else if (unread == rest.end()) {
      found.insert(*unsaid);
    }
  }
}

Tokens Grammar::next(std::span<const int> start) const {
  std::set<int> found;
  collect(0, 0, start, found);
  return {found.begin(), found.end()};
}

std::optional<std::vector<Tokens>> Grammar::choices(std::span<const int> sentence) const {
  std::vector<Tokens> offered;
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    if (!std::ranges::binary_search(offered.emplace_back(next(sentence.first(at))), sentence[at])) return {};
  }
  if (!next(sentence).empty()) return {};
  return offered;
}

std::string Grammar::draw(Random& random) const {
  std::string sentence;
  std::uint64_t bits = 0;
  for (const std::vector<Option>& options : slots_) {
    std::vector<double> weights;
    weights.reserve(options.size());
    for (const Option& option : options) weights.push_back(option.fits(bits) ? option.weight : 0);
    const Option& drawn = options[random.weighted(weights)];
    sentence += drawn.text;
    bits |= drawn.sets;
  }
  return sentence;
}

}  // namespace blindspot
