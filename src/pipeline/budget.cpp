#include "pipeline/budget.h"

namespace blindspot {
namespace {

/// Variety counts as a weakness with this much AP at stake, and never gets less than its least share.
constexpr double kVarietyStake = 0.01;
constexpr double kLeastLightVariety = 0.4, kLeastLayoutVariety = 0.5;
constexpr double kWantedShare = 0.5;

/// A tag or a proven weakness shows that the data has a condition. Any other hint must suit the kind of data.
bool may_ask(Condition condition, bool shown, const ConditionChoice& conditions) {
  return !conditions.forbidden.contains(condition) && (shown || conditions.suitable.contains(condition));
}

std::optional<Condition> condition_for(const Trait& trait, const Weakness& weakness,
                                       const ConditionChoice& conditions) {
  std::optional<Condition> condition = find_condition(trait.value);
  if (trait.kind == WeaknessKind::overlap) condition = Condition::hidden;
  if (trait.kind == WeaknessKind::size && trait.value == "large") condition = Condition::close;
  // Images that are dark, but in which the detector still finds most of what it should, are only dim.
  if (trait.kind == WeaknessKind::look && condition == Condition::night &&
      (weakness.ap_inside > 0.7 * weakness.ap_rest || conditions.forbidden.contains(Condition::night))) {
    condition = Condition::dusk;
  }
  const bool shown = trait.kind == WeaknessKind::tag || weakness.significant;
  return condition && may_ask(*condition, shown, conditions) ? condition : std::nullopt;
}

/// What to ask for against a weakness; nothing, if no generator could know.
std::optional<Scene> remedy(const Weakness& weakness, const std::vector<std::string>& classes,
                            const ConditionChoice& conditions) {
  if (weakness.kind == WeaknessKind::category) {
    if (!may_ask(Condition::crowded, weakness.significant, conditions)) return std::nullopt;
    // Were this class alone pasted, the detector would learn to tell it by its seams.
    const int label = std::ranges::find(classes, weakness.value) - classes.begin();
    return Scene{.conditions = {{Condition::crowded, Strength::any}},
                 .additions = {{.label = label, .count = 1}}};
  }
  for (const Trait& trait : weakness.traits) {
    if (const auto condition = condition_for(trait, weakness, conditions))
      return Scene{.conditions = {{*condition, Strength::any}}};
  }
  return std::nullopt;
}

/// Roughly the AP that new images could win back.
double worth(const Weakness& weakness, std::size_t image_count, std::size_t class_count) {
  const double gap = std::max(0.0, weakness.ap_rest - weakness.ap_inside);
  // Small or crowded objects are hard for any detector, however many it has seen.
  double ap = 0.2 * weakness.at_stake.value;
  if (weakness.kind == WeaknessKind::category) {
    ap = gap / class_count;  // AP weighs all classes alike, however rare.
  } else if (weakness.kind == WeaknessKind::tag || weakness.kind == WeaknessKind::look) {
    // The more of its AP a detector loses in some images, the surer it is that training lacks their like.
    ap = gap * weakness.images.size() / image_count * gap / std::max(weakness.ap_rest, kVarietyStake);
  }
  return weakness.significant ? ap : kUnprovenWeight * ap;
}

bool is_layout(const Scene& scene) {
  return changes_layout(scene.conditions.begin()->first);
}

/// Turns the stakes in `aims` into shares, and adds the wanted conditions and variety.
void settle(std::vector<Aim>& aims, std::span<const Condition> wanted, double least_variety) {
  double at_stake = 0;
  for (const Aim& aim : aims) at_stake += aim.share;
  const double variety = std::max(least_variety, kVarietyStake / (at_stake + kVarietyStake));
  const double room = wanted.empty() ? 1 : 1 - kWantedShare;
  for (Aim& aim : aims) aim.share *= room * (1 - variety) / at_stake;
  for (const Condition condition : wanted) {
    aims.push_back({fmt::format("{}, as asked", to_string(condition)),
                    {{{condition, Strength::any}}},
                    kWantedShare / wanted.size()});
  }
  aims.push_back({.share = room * variety});
}

}  // namespace

bool changes_layout(Condition condition) {
  using enum Condition;
  return condition == far || condition == close || condition == crowded || condition == hidden ||
         condition == fisheye;
}

Budget share_budget(std::span<const Weakness> weaknesses, std::size_t image_count,
                    const std::vector<std::string>& classes, const ConditionChoice& conditions) {
  Budget budget;
  for (const Weakness& weakness : weaknesses) {
    budget.targets.push_back({weakness});
    const std::optional<Scene> scene = remedy(weakness, classes, conditions);
    const double stake = worth(weakness, image_count, classes.size());
    if (!scene || stake <= 0) continue;
    (is_layout(*scene) ? budget.layout : budget.light).push_back({weakness.words, *scene, stake});
  }

  std::set<Condition> wanted = conditions.wanted;
  for (const Condition condition : conditions.lacking) {
    const auto asks = [&](const Aim& aim) { return aim.scene.conditions.contains(condition); };
    if (!conditions.forbidden.contains(condition) && std::ranges::none_of(budget.light, asks))
      wanted.insert(condition);
  }
  std::vector<Condition> wanted_layout, wanted_light;
  std::ranges::partition_copy(wanted, std::back_inserter(wanted_layout), std::back_inserter(wanted_light),
                              changes_layout);
  settle(budget.light, wanted_light, kLeastLightVariety);
  settle(budget.layout, wanted_layout, kLeastLayoutVariety);

  for (Target& target : budget.targets) {
    for (const auto* aims : {&budget.light, &budget.layout}) {
      const auto aim = std::ranges::find(*aims, target.weakness.words, &Aim::words);
      if (aim != aims->end()) target.share = aim->share;
    }
  }
  return budget;
}

}  // namespace blindspot
