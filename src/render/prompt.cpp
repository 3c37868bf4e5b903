#include "render/prompt.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "dataset/plural.h"

namespace blindspot {
namespace {

// Each table is in the order of its enum, less `any`.
constexpr std::array<std::string_view, 3> kStrengthWords{
    "light|lightly|slight|slightly|mild|mildly|thin|faint|faintly|gentle|a little|a bit",
    "moderate|moderately|medium|fairly|steady",
    "heavy|heavily|strong|strongly|thick|dense|deep|very|extreme|extremely|severe|intense|pitch|torrential"};
constexpr std::array<std::string_view, 2> kSizeWords{"far|small|tiny|distant|distance|faraway",
                                                     "close|large|big|near|nearby|huge"};
constexpr std::array<std::string_view, 5> kPlaceWords{"left", "right", "top", "bottom",
                                                      "centre|center|middle"};
constexpr std::array<std::string_view, 10> kNumbers{"one", "two",   "three", "four", "five",
                                                    "six", "seven", "eight", "nine", "ten"};

template <typename Enum>
bool take_value(WordSpan& words, std::span<const std::string_view> table, Enum& value) {
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (!take(words, table[i])) continue;
    value = static_cast<Enum>(i + 1);
    return true;
  }
  return false;
}

std::optional<int> take_count(WordSpan& words) {
  int count = 0;
  if (take_value(words, kNumbers, count)) return count;
  if (take(words, "a few|several|some|many")) return std::nullopt;
  if (take(words, "a|an")) return 1;
  if (words.empty()) return std::nullopt;
  const std::string& word = words.front();
  if (std::from_chars(word.data(), word.data() + word.size(), count).ec != std::errc()) return std::nullopt;
  words = words.subspan(1);
  return std::min(count, Addition::kMaxCount);
}

/// The class with the longest name that opens `words`. An exact name beats a plural.
std::optional<int> take_class(WordSpan& words, const std::vector<Words>& classes) {
  std::optional<int> best;
  std::pair<std::size_t, bool> best_fit{0, true};
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const Words& name = classes[i];
    if (name.size() > words.size() || !std::ranges::equal(name, words.first(name.size()), same_noun))
      continue;
    const std::pair fit{name.size(), std::ranges::equal(name, words.first(name.size()))};
    if (fit <= best_fit) continue;
    best = i;
    best_fit = fit;
  }
  words = words.subspan(best_fit.first);
  return best;
}

/// Reads the sizes and places that follow a class: ", far away on the left".
void take_whereabouts(WordSpan& words, Addition& addition) {
  for (WordSpan rest = words;;) {
    if (take(rest, ",|away|up|on|in|at|to|the")) continue;
    if (!take_value(rest, kSizeWords, addition.size) && !take_value(rest, kPlaceWords, addition.place))
      return;
    words = rest;
  }
}

/// "two more buses", "another small car", "add 3 trucks". A bare "two buses" only describes the source.
std::optional<Addition> take_addition(WordSpan& words, const std::vector<Words>& classes) {
  WordSpan rest = words;
  Addition addition;
  const bool told = take(rest, "add|adding|insert");
  const bool another = take(rest, "another");
  addition.count = take_count(rest);
  if (another) addition.count = addition.count.value_or(1);
  if (!take(rest, "more|extra|additional") && !told && !another) return std::nullopt;

  auto label = take_class(rest, classes);
  if (!label && take_value(rest, kSizeWords, addition.size)) label = take_class(rest, classes);
  if (!label) return std::nullopt;
  addition.label = *label;
  take_whereabouts(rest, addition);
  words = rest;
  return addition;
}

/// Moves past words that only look like a condition: "a dark car", "close to", a class called "small
/// vehicle".
bool take_aside(WordSpan& words, const std::vector<Words>& classes) {
  if (take(words, "close to|dark blue|dark green|dark red|dark grey|dark gray|dark brown|far left|far right"))
    return true;
  WordSpan rest = words;
  take(rest, "dark");
  if (!take_class(rest, classes) || words.size() - rest.size() < 2) return false;
  words = rest;
  return true;
}

/// Moves past what joins the items of "no rain, fog or snow". In "no rain, fog" the comma ends the negation.
bool take_list_joint(WordSpan& words) {
  if (take(words, "or|nor|, or|, nor")) return true;
  WordSpan rest = words;
  bool listed = take(rest, "and") && take_condition(rest);
  rest = words;
  for (std::size_t i = 0; i < kConditions.size() && !listed && take(rest, ",") && take_condition(rest); ++i) {
    listed = take(rest, "or|nor|, or|, nor");
  }
  if (listed) words = words.subspan(1);
  return listed;
}

/// How describe words a condition: `{}` takes an adjective in the first form and an adverb in the second.
constexpr std::array<std::array<std::string_view, 2>, kConditions.size()> kTemplates{{
    {"at {}night", "when it is {}dark"},
    {"at {}dusk", "in {}dim light"},
    {"in {}rain", "in {}rainy weather"},
    {"with {}puddles", "on a {}wet road"},
    {"in {}fog", "in {}hazy air"},
    {"in {}snow", "in {}snowy weather"},
    {"with {}glare", "in {}dazzling light"},
    {"with {}blur", "{}out of focus"},
    {"with {}sensor noise", "{}grainy"},
    {"with {}fisheye distortion", "through a {}distorted lens"},
    {"from a {}distance", "seen from {}far away"},
    {"with {}crowding", "{}crowded"},
    {"with {}occlusion", "with things {}hidden"},
    {"in {}close-up", "{}zoomed in"},
    {"with a {}colour cast", "{}tinted"},
}};

std::string describe(Condition condition, Strength strength, Random& random) {
  constexpr std::array<std::array<std::string_view, 2>, 4> kDegrees{
      {{"", ""}, {"light ", "slightly "}, {"moderate ", "fairly "}, {"heavy ", "very "}}};
  // "At heavy night" is no English.
  const bool graded_time = strength != Strength::any && condition <= Condition::dusk;
  const std::size_t form = graded_time || random.chance(0.4) ? 1 : 0;
  return fmt::format(fmt::runtime(kTemplates[static_cast<std::size_t>(condition)][form]),
                     kDegrees[static_cast<std::size_t>(strength)][form]);
}

/// A class whose plural would be read as another class keeps its name.
std::string several(const std::string& noun, const std::vector<std::string>& class_names) {
  const auto alike = [&](const std::string& other) { return same_noun(noun, other); };
  return std::ranges::count_if(class_names, alike) > 1 ? noun : plural(noun);
}

std::string describe(const Addition& addition, const std::vector<std::string>& class_names) {
  constexpr std::array kSizes{"", " far away", " close up"};
  constexpr std::array kPlaces{
      "", " on the left", " on the right", " at the top", " at the bottom", " in the centre"};
  std::string count;
  if (addition.count) {
    const std::size_t index = *addition.count - 1;
    count =
        index < kNumbers.size() ? fmt::format("{} ", kNumbers[index]) : fmt::format("{} ", *addition.count);
  }
  const std::string& name = class_names.at(addition.label);
  return fmt::format("{}more {}{}{}", count, addition.count == 1 ? name : several(name, class_names),
                     kSizes.at(static_cast<std::size_t>(addition.size)),
                     kPlaces.at(static_cast<std::size_t>(addition.place)));
}

}  // namespace

Scene parse_prompt(std::string_view text, const std::vector<std::string>& class_names) {
  std::vector<Words> classes;
  classes.reserve(class_names.size());
  for (const std::string& name : class_names) classes.push_back(split_words(name));
  const Words words = split_words(text);

  Scene scene;
  Strength strength = Strength::any;
  bool negated = false;
  for (WordSpan rest = words; !rest.empty();) {
    if (const auto addition = take_addition(rest, classes)) {
      if (!negated && addition->count != 0) scene.additions.push_back(*addition);
    } else if (take_aside(rest, classes)) {
      strength = Strength::any;
      negated = false;
    } else if (const auto condition = take_condition(rest)) {
      if (take(rest, "free") || negated) {
        scene.excluded.insert(*condition);
      } else if (Strength& stated = scene.conditions[*condition]; strength != Strength::any) {
        stated = strength;
      }
      strength = Strength::any;
      negated = negated && take_list_joint(rest);
    } else if (take(rest, "no|not|t|without|never|neither|free of")) {  // "t" ends "isn't".
      negated = true;
    } else if (!take_value(rest, kStrengthWords, strength) &&
               !take(rest, "any|a|the|of|sign|sensor|motion|lens")) {
      strength = Strength::any;
      negated = false;
      rest = rest.subspan(1);
    }
  }
  for (const Condition condition : scene.excluded) scene.conditions.erase(condition);
  return scene;
}

std::string describe(const Scene& scene, const std::vector<std::string>& class_names, Random& random) {
  constexpr std::array kOpenings{"The same scene", "This view", "A photo of the scene"};
  std::vector<std::string> parts;
  parts.reserve(scene.conditions.size() + scene.excluded.size() + scene.additions.size());
  for (const auto& [condition, strength] : scene.conditions)
    parts.push_back(describe(condition, strength, random));
  for (const Condition condition : scene.excluded)
    parts.push_back(fmt::format("no {}", to_string(condition)));
  for (const Addition& addition : scene.additions) parts.push_back("with " + describe(addition, class_names));
  return fmt::format("{}{}{}.", random.pick(kOpenings), parts.empty() ? "" : " ", fmt::join(parts, ", "));
}

}  // namespace blindspot
