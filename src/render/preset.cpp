#include "render/preset.h"

#include <charconv>

#include "render/preset_file.h"
#include "render/words.h"

namespace blindspot {
namespace {

constexpr std::array kBuiltIn{
#include "embedded/road.yaml.inc"
    ,
#include "embedded/outdoors.yaml.inc"
};

struct Preset {
  bool outdoors = false;
  std::vector<Colour> street_lamps;
  std::vector<Words> told_by_colour;
  std::vector<std::pair<Words, ClassTraits>> classes;
};

std::vector<Colour> colours(const YAML::Node& node) {
  std::vector<Colour> result;
  for (const std::string& text : strings(node)) {
    unsigned rgb = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], &text[7], rgb, 16).ptr != &text[7] ||
        rgb == 0) {
      throw Error("`{}` is not a lamp's colour such as \"#ffd9a0\"", text);
    }
    const Colour colour = to_linear(cv::Mat3b(1, 1, cv::Vec3b(rgb & 255, rgb >> 8 & 255, rgb >> 16)))(0);
    result.push_back(colour / luminance(colour));
  }
  return result;
}

Range shares(const YAML::Node& lamps, const char* key, Range absent) {
  const auto [low, high] = value_or(lamps[key], std::pair(absent.low, absent.high));
  if (!(0 <= low && low <= high && high <= 1)) throw Error("`{}` must be [low, high], from 0 to 1", key);
  return {low, high};
}

Lamps read_lamps(const YAML::Node& node, const YAML::Node& root) {
  expect_keys(node, {"count", "height", "spread", "markers"});
  Lamps lamps{.count = value_or(node["count"], 2),
              .height = shares(node, "height", {0.2, 0.4}),
              .spread = shares(node, "spread", {0.55, 0.8}),
              .markers = value_or(node["markers"], 0.0),
              .front = colours(root["front_lamps"]),
              .rear = colours(root["rear_lamps"]),
              .marker = colours(root["marker_lamps"])};
  if (lamps.count < 1 || lamps.count > 8) throw Error("`count` must be from 1 to 8, not {}", lamps.count);
  if (!(lamps.markers >= 0 && lamps.markers <= 1)) throw Error("`markers` must be a chance, from 0 to 1");
  if (lamps.front.empty()) lamps.front = {grey(1)};
  if (lamps.marker.empty()) lamps.marker = lamps.front;
  return lamps;
}

Preset read_preset(const std::string& text, const std::string& origin) try {
  const YAML::Node root = load_preset(text, {"classes", "format", "outdoors", "street_lamps", "front_lamps",
                                             "rear_lamps", "marker_lamps", "told_by_colour"});
  Preset preset{.outdoors = value_or(root["outdoors"], false), .street_lamps = colours(root["street_lamps"])};
  for (const std::string& word : strings(root["told_by_colour"]))
    preset.told_by_colour.push_back(split_words(word));
  if (!root["classes"] || !root["classes"].IsSequence()) throw Error("it needs a list of `classes`");
  for (const YAML::Node& entry : root["classes"]) {
    expect_keys(entry, {"names", "any_colour", "lamps"});
    if (!entry["names"]) throw Error("an entry of `classes` has no `names`");
    ClassTraits traits{.any_colour = value_or(entry["any_colour"], false)};
    if (entry["lamps"]) traits.lamps = read_lamps(entry["lamps"], root);
    for (const std::string& name : strings(entry["names"]))
      preset.classes.emplace_back(split_words(name), traits);
  }
  return preset;
} catch (const std::runtime_error& error) {
  throw Error("{} is not a valid preset: {}", origin, error.what());
}

/// Whether a class is a kind of `noun`. English puts the noun last: a "school bus" is a bus, and a "bus stop"
/// is not. Only codes may follow it, as in "truck-xl" or "car 2".
bool is_a(const Words& name, const Words& noun) {
  const auto found = std::ranges::find_end(name, noun, same_noun);
  return !found.empty() &&
         std::all_of(found.end(), name.end(), [](const auto& word) { return word.size() <= 2; });
}

/// The entry with the longest noun that the class is a kind of.
const ClassTraits* find_traits(const Preset& preset, const Words& name) {
  const ClassTraits* best = nullptr;
  std::size_t longest = 0;
  for (const auto& [noun, traits] : preset.classes) {
    if (noun.size() <= longest || !is_a(name, noun)) continue;
    best = &traits;
    longest = noun.size();
  }
  return best;
}

}  // namespace

Domain find_domain(const std::vector<std::string>& class_names, const std::optional<fs::path>& user_preset) {
  Domain domain;
  std::vector<Preset> presets;
  const auto add = [&](const std::string& text, const std::string& origin) {
    presets.push_back(read_preset(text, origin));
    domain.digest = digest(domain.digest + text);
  };
  if (user_preset) add(read_file(*user_preset, kMaxPresetBytes), user_preset->string());
  for (const char* text : kBuiltIn) add(text, "a built-in preset");

  bool colour_tells = false;
  for (const std::string& class_name : class_names) {
    const Words name = split_words(class_name);
    ClassTraits& traits = domain.classes.emplace_back();
    for (const Preset& preset : presets) {
      const ClassTraits* found = find_traits(preset, name);
      if (!found) continue;
      traits = *found;
      domain.outdoors |= preset.outdoors;
      if (domain.street_lamps.empty()) domain.street_lamps = preset.street_lamps;
      for (const Words& word : preset.told_by_colour)
        colour_tells |= !std::ranges::search(name, word).empty();
      break;
    }
  }
  // Where "taxi" is a class, a car painted yellow is a wrong label too.
  for (ClassTraits& traits : domain.classes) traits.any_colour &= !colour_tells;
  return domain;
}

}  // namespace blindspot
