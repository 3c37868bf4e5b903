#include "pipeline/prompts.h"

namespace blindspot {
namespace {

/// How often variety asks for each condition. The rest of the time it leaves that side of the image alone.
const std::map<Condition, double> kLightVariety{
    {Condition::tint, 0.2},     {Condition::dusk, 0.1}, {Condition::night, 0.08}, {Condition::rain, 0.1},
    {Condition::wet_road, 0.1}, {Condition::fog, 0.06}, {Condition::glare, 0.05}, {Condition::blur, 0.05},
    {Condition::noise, 0.05},   {Condition::snow, 0.01}};
const std::map<Condition, double> kLayoutVariety{
    {Condition::crowded, 0.45}, {Condition::far, 0.05}, {Condition::close, 0.05}, {Condition::hidden, 0.05}};

const Aim& draw_aim(const std::vector<Aim>& aims, Random& random) {
  std::vector<double> shares;
  std::ranges::transform(aims, std::back_inserter(shares), &Aim::share);
  return aims[random.weighted(shares)];
}

void add_variety(Scene& scene, const std::map<Condition, double>& chances,
                 const std::set<Condition>& suitable, Random& random) {
  double lot = random.uniform();
  for (const auto& [condition, chance] : chances) {
    if (!suitable.contains(condition)) continue;
    lot -= chance;
    if (lot >= 0) continue;
    scene.conditions.emplace(condition, random.chance(0.6) ? Strength::light : Strength::moderate);
    return;
  }
}

/// The condition of light, or else the one of layout.
std::string main_condition(const Scene& scene) {
  if (scene.conditions.empty()) return "";
  return std::string(to_string(std::ranges::min(scene.conditions | std::views::keys, {}, changes_layout)));
}

std::string name_of(const Aim& light, const Aim& layout) {
  if (light.words.empty() && layout.words.empty()) return "variety";
  return light.words + (light.words.empty() || layout.words.empty() ? "" : "; ") + layout.words;
}

}  // namespace

std::vector<Order> write_orders(const Budget& budget, std::span<const Sample> sources,
                                const std::vector<std::string>& classes, const std::set<Condition>& suitable,
                                int count, std::uint64_t seed) {
  std::vector<const Sample*> turns;
  std::vector<std::vector<const Sample*>> showing(classes.size());
  for (const Sample& sample : sources) {
    turns.push_back(&sample);
    for (const Object& object : sample.objects) {
      if (!object.ignore) showing[object.label].push_back(&sample);
    }
  }
  Random(derive_seed(seed, "sources")).shuffle(turns);

  std::vector<Order> orders;
  for (int i = 0; i < count; ++i) {
    Random random(derive_seed(seed, "order", i));
    const Aim& light = draw_aim(budget.light, random);
    const Aim& layout = draw_aim(budget.layout, random);
    Scene scene = layout.scene;
    scene.conditions.insert_range(light.scene.conditions);
    if (light.words.empty()) add_variety(scene, kLightVariety, suitable, random);
    if (layout.words.empty()) add_variety(scene, kLayoutVariety, suitable, random);

    const Sample* source = turns[i % turns.size()];
    for (const Addition& addition : scene.additions) {
      if (!showing[addition.label].empty() && random.chance(0.3))
        source = random.pick(showing[addition.label]);
    }
    orders.push_back({source, name_of(light, layout), main_condition(scene), describe(scene, classes, random),
                      random.bits()});
  }
  return orders;
}

}  // namespace blindspot
