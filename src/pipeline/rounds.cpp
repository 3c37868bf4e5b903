#include "pipeline/rounds.h"

#include "core/evenly.h"
#include "pipeline/score.h"

namespace blindspot {
namespace {

/// How many real images are scored in a round.
constexpr std::size_t kRealScored = 64;

const Contender& latest(const Grown& grown, std::string_view arm) {
  const auto backwards = grown.stages | std::views::reverse;
  const auto found = std::ranges::find(backwards, arm, &Contender::arm);
  return found == backwards.end() ? grown.stages.front() : *found;
}

/// What a strategy has made up to `last_round`. Round 0 belongs to all.
std::vector<Candidate> candidates_of(const Grown& grown, std::optional<Strategy> strategy, int last_round) {
  std::vector<Candidate> candidates;
  for (const Harvest& harvest : grown.harvests) {
    if (strategy && harvest.round <= last_round && (harvest.round == 0 || harvest.strategy == strategy))
      std::ranges::copy(harvest.candidates, std::back_inserter(candidates));
  }
  return candidates;
}

std::vector<double> score_real(const Setting& setting, const Trained& scorer) {
  std::vector<Candidate> some;
  for (Sample& sample : evenly(setting.material.sources, kRealScored)) {
    sample.digest = fingerprint({&sample, 1});  // A loss depends on the labels too.
    some.push_back({.sample = std::move(sample)});
  }
  score_candidates(setting.run, scorer, some);
  std::vector<double> losses;
  std::ranges::transform(some, std::back_inserter(losses), [](const Candidate& c) { return *c.edgeness; });
  return losses;
}

/// Each strategy's images are for its own arm's latest detector.
void make_images(const Setting& setting, Harvester& harvester, int round, Grown& grown) {
  const GrowOptions& options = setting.options;
  const auto scorer_of = [&](std::string_view arm) {
    return grown.yours.value_or(latest(grown, arm)).detector;
  };
  const Trained scorer = scorer_of(kGrown);
  grown.real.push_back({round, score_real(setting, scorer)});
  grown.harvests.push_back(harvester.harvest(round == 0 ? Strategy::naive : options.strategy, round, scorer));
  if (round == 0) return;
  grown.rounds.push_back(grown.harvests.back().counts);
  for (const Strategy rival : options.rivals)
    grown.harvests.push_back(harvester.harvest(rival, round, scorer_of(to_string(rival))));
}

Contender train_arm(const Setting& setting, const Course& course, int round, const Grown& grown) {
  const Material& material = setting.material;
  const Contender& parent = latest(grown, course.arm);
  const std::vector<Candidate> candidates = candidates_of(grown, course.strategy, round);
  // The last round's detectors score nothing, so they get train-R back.
  const std::span<const Sample> real =
      round == setting.options.rounds ? material.dataset.train : material.sources;
  Recipe recipe = setting.plan.recipe;
  if (course.adjust) course.adjust(recipe);

  Contender contender =
      train_further(setting, parent, course.arm, round,
                    course.samples({setting, real, candidates, latest(grown, kGrown).detector}), recipe);
  contender.synthetic = std::ranges::count(candidates, Verdict::kept, &Candidate::verdict);
  return contender;
}

const Contender& best_from(const Grown& grown, std::string_view arm, int round) {
  auto stages = grown.stages | std::views::filter([&](const Contender& stage) {
                  return stage.arm == arm && stage.round >= round;
                });
  return *std::ranges::max_element(stages, {}, &Contender::val_ap);
}

/// Grown stops at its best round. Any other arm gets its best of that round and the later ones, and so never
/// fewer steps.
void choose(const GrowOptions& options, Grown& grown) {
  const int best_round = *best_from(grown, kGrown, 1).round;
  grown.arms = {grown.stages.front()};
  for (const Course& course : courses(options))
    grown.arms.push_back(best_from(grown, course.arm, best_round));
  grown.handed_back = std::ranges::max_element(grown.arms, {}, &Contender::val_ap) - grown.arms.begin();
  if (grown.yours) grown.arms.push_back(*grown.yours);
  grown.candidates = candidates_of(grown, options.strategy, best_round);
}

}  // namespace

Grown run_rounds(const Setting& setting) {
  const GrowOptions& options = setting.options;
  Harvester harvester(setting);
  Grown grown{.yours = rate_yours(setting), .stages = {train_baseline(setting)}};
  for (int round = options.first_round(); round <= options.rounds; ++round) {
    make_images(setting, harvester, round, grown);
    for (const Course& course : courses(options))
      grown.stages.push_back(train_arm(setting, course, round, grown));
    if (round > 0) grown.rounds.back().validation_ap = latest(grown, kGrown).val_ap;
  }
  choose(options, grown);
  return grown;
}

}  // namespace blindspot
