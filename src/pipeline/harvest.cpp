#include "pipeline/harvest.h"

#include "core/error.h"
#include "pipeline/outpaint/steering.h"
#include "pipeline/review.h"
#include "pipeline/score.h"
#include "pipeline/select.h"
#include "report/text.h"

namespace blindspot {
namespace {

Round tally(const Budget& budget, std::span<const Candidate> candidates,
            const std::vector<std::string>& classes) {
  Round round{.targets = budget.targets, .made = candidates.size()};
  double edgeness = 0;
  for (const Candidate& candidate : candidates) {
    if (candidate.verdict == Verdict::rejected) ++round.rejected;
    if (candidate.verdict != Verdict::kept) continue;
    ++round.kept;
    edgeness += *candidate.edgeness;
    for (const auto& [condition, strength] : parse_prompt(candidate.prompt, classes).conditions) {
      ++round.conditions[std::string(to_string(condition))];
    }
  }
  if (round.kept > 0) round.mean_edgeness = edgeness / round.kept;
  return round;
}

}  // namespace

Harvester::Harvester(const Setting& setting) : setting_(setting) {
  if (setting.options.rephrases()) teacher_.emplace(setting);
}

Budget Harvester::plan_budget(Strategy strategy, const Trained& scorer, std::uint64_t seed) const {
  const Run& run = setting_.run;
  const std::vector<Sample>& val = setting_.material.dataset.val;
  std::vector<Weakness> weaknesses;
  if (strategy != Strategy::naive) weaknesses = setting_.material.diagnoser.weaknesses(scorer, seed);
  Budget budget = share_budget(weaknesses, val.size(), setting_.classes, setting_.makers.conditions);
  for (const auto& [weakness, share] : budget.targets) {
    if (!weakness.significant) continue;
    run.progress.say(fmt::format("Weak on {}: {} AP against {}. {:.0f}% of the new images aim at it.",
                                 weakness.words, points(weakness.ap_inside), points(weakness.ap_rest),
                                 100 * share));
  }
  return budget;
}

Harvest Harvester::harvest(Strategy strategy, int round, const Trained& scorer) {
  const auto& [run, material, plan, makers, options, classes] = setting_;
  const std::uint64_t seed = derive_seed(options.seed, "round", round);
  const Budget budget = plan_budget(strategy, scorer, seed);
  std::vector<Order> orders =
      write_orders(budget, material.sources, classes, makers.conditions.suitable, plan.made, seed);

  Harvest harvest{.strategy = strategy, .round = round};
  if (strategy == Strategy::automatic && options.tunes_rephraser()) {
    harvest.lesson = teacher_->teach(budget, scorer, orders);
  } else if (strategy == Strategy::automatic) {
    teacher_->reword_untuned(orders);
  }
  harvest.candidates = outpaint_share(setting_, budget, scorer, orders, round);
  const auto others = std::span(orders).subspan(harvest.candidates.size());
  std::ranges::move(generate(run, others, makers.generator, makers.gate, round),
                    std::back_inserter(harvest.candidates));
  score_candidates(run, scorer, harvest.candidates);
  select(harvest.candidates, plan.kept, options.selection);
  drop_rejected(harvest.candidates, material.rejected);

  const Round& counts = harvest.counts = tally(budget, harvest.candidates, classes);
  if (counts.kept == 0) {
    throw Error("the gate rejected all {} images; the first because {}", counts.made,
                harvest.candidates.front().reason);
  }
  run.progress.say(fmt::format("Round {}, {}: made {} images, rejected {}, kept {}.", round,
                               to_string(strategy), counts.made, counts.rejected, counts.kept));
  return harvest;
}

}  // namespace blindspot
