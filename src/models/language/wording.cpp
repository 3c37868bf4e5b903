#include "models/language/wording.h"

#include "dataset/plural.h"
#include "render/rewrite.h"

namespace blindspot {
namespace {

/// A condition's bit is its number; this one says that objects were added.
constexpr std::uint64_t kAdded = std::uint64_t{1} << 63;

constexpr std::array<std::array<Condition, 2>, 3> kOpposites = {{{Condition::night, Condition::dusk},
                                                                 {Condition::rain, Condition::snow},
                                                                 {Condition::far, Condition::close}}};

/// The conditions that are worded "very wet road". The others take an adjective and their name: "heavy rain".
const std::map<Condition, std::string_view> kAfterAdverb = {
    {Condition::night, "dark night"}, {Condition::dusk, "dim light"},  {Condition::wet_road, "wet road"},
    {Condition::far, "distant"},      {Condition::crowded, "crowded"}, {Condition::hidden, "hidden"},
    {Condition::close, "close"}};

std::uint64_t bit(Condition condition) {
  return std::uint64_t{1} << static_cast<int>(condition);
}

/// Each condition at each strength, after `lead`. Their weights add up to 1.
Slot condition_phrases(const std::set<Condition>& conditions, std::string_view lead) {
  constexpr std::array kAdjectives = {"light", "moderate", "heavy"};
  constexpr std::array kAdverbs = {"slightly", "fairly", "very"};
  Slot slot;
  for (const Condition condition : conditions) {
    std::uint64_t shuns = bit(condition);
    for (const auto [one, other] : kOpposites) {
      if (condition == one || condition == other) shuns = bit(one) | bit(other);
    }
    const bool adverb = kAfterAdverb.contains(condition);
    for (const char* degree : adverb ? kAdverbs : kAdjectives) {
      slot.push_back({.text = fmt::format("{}{} {}", lead, degree,
                                          adverb ? kAfterAdverb.at(condition) : to_string(condition)),
                      .weight = 1.0 / (kAdverbs.size() * conditions.size()),
                      .sets = bit(condition),
                      .shuns = shuns});
    }
  }
  return slot;
}

/// Each count of each class whose name the renderer reads back. Their weights add up to 1 at most.
Slot addition_phrases(const std::vector<std::string>& classes) {
  constexpr std::array kCounts = {"two", "four", "eight"};
  Slot slot;
  for (int label = 0; label < std::ssize(classes); ++label) {
    const std::string name = plural(classes[label]);
    const Scene scene = parse_prompt("two more " + name, classes);
    if (scene != Scene{.additions = {{.label = label, .count = 2}}}) continue;
    for (const char* count : kCounts) {
      slot.push_back({.text = fmt::format(", {} more {}", count, name),
                      .weight = 1.0 / (kCounts.size() * classes.size()),
                      .sets = kAdded});
    }
  }
  return slot;
}

Slot whereabouts(std::initializer_list<const char*> texts) {
  Slot slot;
  for (const char* text : texts)
    slot.push_back({.text = text, .weight = 1.0 / texts.size(), .needs = kAdded});
  return slot;
}

/// The slot, skipped `odds` times as often as it is filled.
Slot skippable(Slot slot, double odds) {
  slot.push_back({.weight = odds});
  return slot;
}

}  // namespace

Wording::Wording(const RephraserOptions& options, const Tokenizer& tokenizer) : classes_(options.classes) {
  for (const std::string& name : options.conditions) allowed_.insert(condition_called(name));
  std::vector<Slot> slots = {{},
                             skippable(condition_phrases(allowed_, ", "), 1.5),
                             skippable(addition_phrases(classes_), 1.5),
                             skippable(whereabouts({" far away", " close up"}), 0.5),
                             skippable(whereabouts({" on the left", " on the right", " at the top",
                                                    " at the bottom", " in the centre"}),
                                       1),
                             {{.text = "."}}};
  const Slot unchanged = {{.text = "the same scene"}, {.text = "this view"}};
  const auto add_grammar = [&](std::optional<Condition> main, const std::set<Condition>& openings) {
    slots[0] = openings.empty() ? unchanged : condition_phrases(openings, "");
    for (Phrase& opening : slots[0]) opening.text[0] = static_cast<char>(std::toupper(opening.text[0]));
    grammars_.try_emplace(main, slots, tokenizer);
  };
  add_grammar(std::nullopt, allowed_);
  for (const Condition main : kConditions) add_grammar(main, {main});
}

const Grammar& Wording::grammar(const std::string& main) const {
  return grammars_.at(main.empty() ? std::nullopt : std::optional(condition_called(main)));
}

bool Wording::valid(const std::string& text, const std::string& main) const {
  return is_valid_rewrite(text, main, allowed_, classes_);
}

}  // namespace blindspot
