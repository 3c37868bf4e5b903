#include "render/condition.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

// In the order of Condition, each with its name first.
constexpr std::array<std::string_view, kConditions.size()> kSynonyms{
    "night|nights|nighttime|midnight|nocturnal|dark|darkness|moonlit|moonlight|nightfall",
    "dusk|evening|twilight|sunset|sunrise|dawn|dim|dimly|gloomy|low light|lowlight|underexposed",
    "rain|rainy|raining|rainfall|rainstorm|raindrops|drizzle|downpour|storm|stormy|thunderstorm|showers",
    "wet road|wet|puddle|puddles|damp|slick",
    "fog|foggy|mist|misty|haze|hazy|smog|smoggy|smoky",
    "snow|snowy|snowing|snowfall|snowstorm|blizzard|sleet|wintry",
    "glare|glaring|flare|dazzle|dazzling|blinding|backlit|overexposed|low sun",
    "blur|blurry|blurred|defocus|defocused|unfocused|out of focus|shaky",
    "noise|noisy|grain|grainy|high iso",
    "fisheye|fish eye|wide angle|distorted|distortion",
    "far|faraway|afar|distant|distance|small|tiny|zoomed out",
    "crowded|crowd|crowding|busy|congested|congestion|packed|traffic jam|heavy traffic|dense traffic|rush "
    "hour",
    "hidden|occluded|occlusion|obscured|obstructed|blocked",
    "close|closeup|zoomed in|magnified",
    "tint|tinted|colour cast|color cast|white balance|discoloured|discolored",
};

}  // namespace

std::string_view to_string(Condition condition) {
  const std::string_view synonyms = kSynonyms.at(static_cast<std::size_t>(condition));
  return synonyms.substr(0, synonyms.find('|'));
}

std::optional<Condition> take_condition(WordSpan& words) {
  for (const Condition condition : kConditions) {
    if (take(words, kSynonyms[static_cast<std::size_t>(condition)])) return condition;
  }
  return std::nullopt;
}

std::optional<Condition> find_condition(std::string_view name) {
  const Words words = split_words(name);
  WordSpan rest = words;
  const auto condition = take_condition(rest);
  take(rest, "time|light|weather|roads|road|away|up");
  return rest.empty() ? condition : std::nullopt;
}

Condition condition_called(std::string_view name) {
  const auto condition = find_condition(name);
  if (!condition)
    throw UsageError("\"{}\" is not a condition; there are {}", trimmed(name), condition_names());
  return *condition;
}

std::string condition_names() {
  return fmt::to_string(
      fmt::join(kConditions | std::views::transform([](Condition c) { return to_string(c); }), ", "));
}

}  // namespace blindspot
