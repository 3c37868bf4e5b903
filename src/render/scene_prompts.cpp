#include "render/scene_prompts.h"

#include <fmt/ranges.h>

#include "dataset/text.h"
#include "render/preset_file.h"

namespace blindspot {
namespace {

using Choices = ScenePrompts::Choices;

constexpr const char* kStreetScenes =
#include "embedded/street_scenes.yaml.inc"
    ;
constexpr const char* kPlainScenes =
#include "embedded/plain_scenes.yaml.inc"
    ;

void read_over(Choices& choices, const YAML::Node& node) {
  for (const auto& [key, list] :
       {std::pair("prompt", &choices.prompts), std::pair("negative", &choices.negatives),
        std::pair("places", &choices.places), std::pair("times", &choices.times)}) {
    if (node[key]) *list = strings(node[key]);
    if (list->empty()) list->emplace_back();
  }
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

ScenePrompts::ScenePrompts(const std::optional<fs::path>& file, const std::vector<std::string>& classes,
                           const Domain& domain) {
  const bool vehicles =
      std::ranges::any_of(domain.classes, [](const auto& one) { return one.lamps.has_value(); });
  const std::string text = file ? read_text(*file, kMaxPresetBytes) : vehicles ? kStreetScenes : kPlainScenes;
  try {
    const YAML::Node root = load_preset(text, {"prompt", "format", "negative", "places", "times", "classes"});
    if (strings(root["prompt"]).empty()) throw Error("it needs a `prompt`");
    read_over(general_, root);
    for (const std::string& name : classes) by_label_.emplace_back(general_).name = replaced(name, "_", " ");
    general_.name = fmt::format("{}", fmt::join(classes, ", "));
    for (const auto& entry : root["classes"]) {
      expect_keys(entry.second, {"prompt", "negative", "places", "times"});
      const auto name = entry.first.as<std::string>();
      const auto found = std::ranges::find(classes, folded(name), folded);
      if (found != classes.end()) {
        read_over(by_label_[found - classes.begin()], entry.second);
      } else if (file) {
        throw Error("`{}` is not one of the classes {}", name, general_.name);
      }
    }
  } catch (const std::runtime_error& error) {
    throw Error("{} is not a valid file of prompts: {}", file.value_or("a built-in preset").string(),
                error.what());
  }
}

ScenePrompt ScenePrompts::draw(std::optional<int> label, Random& random) const {
  const Choices& choices = label ? by_label_.at(*label) : general_;
  const std::string& place = random.pick(choices.places);
  const std::string& time = random.pick(choices.times);
  const auto filled = [&](const std::string& text) {
    return replaced(replaced(replaced(text, "{place}", place), "{time}", time), "{class}", choices.name);
  };
  const std::string prompt = filled(random.pick(choices.prompts));
  const std::string setting = place.empty() ? prompt : filled("a {place} {time}");
  const bool on = place.ends_with("road") || place.ends_with("street") || place.ends_with("highway");
  return {prompt, filled(fmt::format("{}", fmt::join(choices.negatives, ", "))),
          label ? fmt::format("a {} {} {}", choices.name, on ? "on" : "in", setting) : setting};
}

}  // namespace blindspot
