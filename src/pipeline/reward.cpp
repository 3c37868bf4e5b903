#include "pipeline/reward.h"

namespace blindspot {
namespace {

/// The best attempt's reward must be this many times the worst's.
constexpr double kMargin = 1.05;

}  // namespace

std::optional<double> reward_of(const Candidate& candidate, Reward reward) {
  const double objects = std::ranges::count(candidate.sample.objects, false, &Object::ignore);
  if (!candidate.edgeness || objects == 0) return std::nullopt;
  if (reward == Reward::loss) return candidate.edgeness;
  const auto measured = candidate.gate_scores.find("visibility");
  const double visibility = measured == candidate.gate_scores.end() ? 1 : measured->second;
  return *candidate.edgeness * visibility * std::sqrt(objects);
}

std::optional<PreferencePair> pair_from(const RewriteRequest& request, std::span<const Attempt> attempts) {
  auto rewarded = attempts | std::views::filter([](const Attempt& one) { return one.reward.has_value(); });
  if (rewarded.empty()) return std::nullopt;
  const auto [worst, best] = std::ranges::minmax_element(rewarded, {}, &Attempt::reward);
  if (best->words == worst->words || *best->reward <= kMargin * *worst->reward) return std::nullopt;
  return PreferencePair{"", rewrite_message(request), request.condition, best->words, worst->words};
}

}  // namespace blindspot
