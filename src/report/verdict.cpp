#include "report/verdict.h"

#include "core/error.h"
#include "report/text.h"

namespace blindspot {
namespace {

const Arm& required_arm(const Summary& summary, std::string_view name) {
  if (const Arm* arm = summary.arm(name)) return *arm;
  throw Error("the summary has no arm named '{}'", name);
}

/// `controlled`: whether the other detector trained at least as long, so that the data is the only cause.
std::string headline(const Interval& gain, bool controlled) {
  const Effect effect = effect_of(gain);
  if (effect == Effect::unclear) return "The synthetic images had no clear effect.";
  if (effect == Effect::hurt)
    return fmt::format("The synthetic images hurt: {} AP.", signed_points(gain.value));
  return fmt::format(fmt::runtime(controlled ? "The synthetic images helped: {} AP."
                                             : "Longer training with synthetic images gave {} AP."),
                     signed_points(gain.value));
}

std::string evidence(const Summary& summary, const Arm& grown, const Arm& control) {
  const Interval& gain = summary.gain.overall;
  const char* length = control.steps == grown.steps  ? "the same number of"
                       : control.steps > grown.steps ? "more"
                                                     : "fewer";
  const std::string interval =
      gain.bounded() ? fmt::format("95% interval {}{}", range_of(gain),
                                   effect_of(gain) == Effect::unclear ? ", which includes zero" : "")
                     : "too few independent images for an interval";
  return fmt::format(
      "On {} real test images, the grown detector scores {} AP, against {} for one trained on real images "
      "alone "
      "for {} steps (difference {}; {}).",
      summary.test.images, points(grown.test.ap), points(control.test.ap), length, signed_points(gain.value),
      interval);
}

std::string choice(const Summary& summary, const Arm& grown, const Arm& control) {
  const Arm& chosen = required_arm(summary, summary.handed_back);
  const Arm& other = &chosen == &grown ? control : grown;
  const bool disagree = chosen.test.ap < other.test.ap;
  return fmt::format("The {} detector is handed back, as chosen on validation ({} AP against {} for {}){}.",
                     chosen.name, points(chosen.validation_ap), points(other.validation_ap), other.name,
                     disagree ? ", although test ranks them the other way" : "");
}

}  // namespace

Effect effect_of(const Interval& gain) {
  if (gain.low > 0) return Effect::helped;
  return gain.high < 0 ? Effect::hurt : Effect::unclear;
}

const char* to_string(Effect effect) {
  constexpr std::array kNames{"helped", "unclear", "hurt"};
  return kNames[static_cast<int>(effect)];
}

Conclusion verdict(const Summary& summary) {
  const Arm& grown = required_arm(summary, "grown");
  const Arm& control = required_arm(summary, summary.control);
  const bool made_nothing = !summary.rounds.empty() &&
                            std::ranges::all_of(summary.rounds, [](const Round& r) { return r.kept == 0; });
  return {made_nothing ? "No synthetic image was kept."
                       : headline(summary.gain.overall, control.steps >= grown.steps),
          evidence(summary, grown, control), choice(summary, grown, control)};
}

}  // namespace blindspot
