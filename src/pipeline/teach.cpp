#include "pipeline/teach.h"

#include "metrics/precision.h"
#include "pipeline/plan.h"
#include "pipeline/score.h"
#include "text/templates.h"

namespace blindspot {
namespace {

constexpr std::size_t kWarmUpCaptions = 48;
/// The hardest rewrite's edge-ness must be this many times the easiest's.
constexpr double kMargin = 1.05;

RephraserOptions rephraser_options(const Makers& makers, const std::vector<std::string>& classes,
                                   const GrowOptions& options) {
  RephraserOptions chosen{.model = options.rephraser,
                          .instruction = fill_instruction(Template("rewrite"), options.domain, classes)};
  if (!makers.conditions.forbidden.contains(Condition::crowded)) chosen.classes = classes;
  for (const Condition condition : makers.conditions.suitable) {
    // Darkness always raises the loss. Left to the model, it would take over the mix that validation set.
    if (condition != Condition::night && condition != Condition::dusk)
      chosen.conditions.emplace_back(to_string(condition));
  }
  return chosen;
}

double mean_edgeness(std::span<const Candidate> candidates) {
  Mean mean;
  for (const Candidate& candidate : candidates) mean.add(candidate.edgeness.value_or(kUndefined));
  return mean.value();
}

}  // namespace

std::vector<PreferencePair> make_pairs(std::span<const RewriteRequest> requests,
                                       std::span<const Candidate> candidates, std::size_t group) {
  std::vector<PreferencePair> pairs;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    auto scored = candidates.subspan(i * group, group) |
                  std::views::filter([](const Candidate& c) { return c.edgeness.has_value(); });
    if (scored.empty()) continue;
    const auto [easiest, hardest] = std::ranges::minmax_element(scored, {}, &Candidate::edgeness);
    if (hardest->prompt == easiest->prompt || *hardest->edgeness < kMargin * *easiest->edgeness) continue;
    pairs.push_back(
        {"", rewrite_message(requests[i]), requests[i].condition, hardest->prompt, easiest->prompt});
  }
  return pairs;
}

Teacher::Teacher(const Run& run, const Makers& makers, const std::vector<std::string>& classes,
                 const GrowOptions& options)
    : run_(run),
      makers_(makers),
      rephraser_(run, rephraser_options(makers, classes, options), classes,
                 derive_seed(options.seed, "rephraser")) {}

Lesson Teacher::teach(std::span<const Order> practice, const Trained& scorer, std::vector<Order>& orders) {
  if (!std::exchange(warm_, true))
    rephraser_.warm_up(practice.first(std::min(kWarmUpCaptions, practice.size())));
  const std::size_t compared = std::min(practice.size(), orders.size());
  Lesson lesson{.untuned =
                    mean_edgeness(try_out(rephraser_.rewrite(std::span(orders).first(compared), 1), scorer))};

  const std::vector<Candidate> tries = try_out(rephraser_.rewrite(practice, kRewritesPerCaption), scorer);
  const std::vector<PreferencePair> pairs =
      make_pairs(rephraser_.requests_for(practice), tries, kRewritesPerCaption);
  if (!pairs.empty()) rephraser_.tune(pairs);

  orders = rephraser_.rewrite(orders, 1);
  std::set<std::string> prompts;
  for (const Order& order : orders) prompts.insert(order.prompt);
  lesson.pairs = pairs.size();
  lesson.tuned = mean_edgeness(try_out(std::span(orders).first(compared), scorer));
  lesson.valid = rephraser_.valid_share();
  lesson.distinct = 1.0 * prompts.size() / orders.size();
  return lesson;
}

std::vector<Candidate> Teacher::try_out(std::span<const Order> orders, const Trained& scorer) const {
  std::vector<Candidate> candidates = generate(run_, orders, makers_.generator, makers_.gate, 0);
  score_candidates(run_, scorer, candidates);
  return candidates;
}

}  // namespace blindspot
