#include "pipeline/figures.h"

#include <numeric>

namespace blindspot {
namespace {

auto kept_in(const Harvest& harvest) {
  return harvest.candidates |
         std::views::filter([](const Candidate& candidate) { return candidate.verdict == Verdict::kept; });
}

Json edgeness_of(std::string_view strategy, int round, std::vector<double> losses) {
  std::ranges::sort(losses);
  const std::size_t count = losses.size();
  return {{"strategy", strategy},
          {"round", round},
          {"images", count},
          {"mean", std::reduce(losses.begin(), losses.end()) / count},
          {"median", std::midpoint(losses[(count - 1) / 2], losses[count / 2])}};
}

/// How many kinds, all as common as each other, would be as varied: the exponential of the entropy.
double effective_number(const std::map<std::string, double>& shares) {
  double entropy = 0;
  for (const double share : shares | std::views::values) entropy -= share * std::log(share);
  return std::exp(entropy);
}

/// Prompts count as the scenes that the renderer reads into them, however they are worded.
Json diversity_of(const Harvest& harvest, const std::vector<std::string>& classes) {
  const double each = 1.0 / harvest.counts.kept;
  std::map<std::string, double> scenes, mixtures;
  Mean visibility, objects;
  for (const Candidate& candidate : kept_in(harvest)) {
    const Scene scene = parse_prompt(candidate.prompt, classes);
    Random same_words(0);
    scenes[describe(scene, classes, same_words)] += each;
    std::string mixture;
    for (const Condition condition : scene.conditions | std::views::keys) mixture += to_string(condition);
    mixtures[mixture] += each;
    if (candidate.gate_scores.contains("visibility")) visibility.add(candidate.gate_scores.at("visibility"));
    objects.add(std::ranges::count(candidate.sample.objects, false, &Object::ignore));
  }
  return {{"strategy", to_string(harvest.strategy)}, {"round", harvest.round},
          {"scenes", effective_number(scenes)},      {"mixtures", effective_number(mixtures)},
          {"conditions", harvest.counts.conditions}, {"objects", objects.value()},
          {"visibility", visibility.value()}};
}

}  // namespace

Json image_figures(const Grown& grown, const std::vector<std::string>& classes, Reward reward) {
  Json figures;
  Json& sets = figures["edgeness"]["sets"];
  for (const auto& [round, losses] : grown.real) sets.push_back(edgeness_of("real", round, losses));
  for (const Harvest& harvest : grown.harvests) {
    std::vector<double> losses;
    for (const Candidate& candidate : kept_in(harvest)) losses.push_back(*candidate.edgeness);
    sets.push_back(edgeness_of(to_string(harvest.strategy), harvest.round, losses));
    figures["diversity"].push_back(diversity_of(harvest, classes));
    if (harvest.lesson) figures["lessons"].emplace_back(*harvest.lesson)["round"] = harvest.round;
  }
  if (figures.contains("lessons")) {
    const Json& first = figures["lessons"].front();
    figures["edgeness"].update({{"reward", reward == Reward::loss ? "loss" : "learnable"},
                                {"untuned", first["untuned"]},
                                {"tuned", first["tuned"]}});
    figures["words"] = first["words"];
  }
  return figures;
}

}  // namespace blindspot
