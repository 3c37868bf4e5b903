#include "pipeline/rounds.h"

#include "core/error.h"
#include "dataset/splits.h"
#include "pipeline/generate.h"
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

class Loop {
 public:
  Loop(const Run& run, const Material& material, const Plan& plan, const Makers& makers,
       const GrowOptions& options)
      : run_(run),
        material_(material),
        dataset_(material.dataset),
        plan_(plan),
        makers_(makers),
        options_(options),
        classes_(dataset_.class_names()),
        val_blocks_(frame_blocks(dataset_.val, run.progress)),
        val_looks_(measure_looks(dataset_.val, run.progress)),
        train_looks_(usual_looks(dataset_.train, run.progress)) {}

  Grown run() {
    const Contender baseline = train_on("baseline", material_.sources, plan_.recipe, nullptr, 0);
    const std::vector<ArmKind> arms = continuing_arms(options_.controls);
    for (const ArmKind arm : arms) history_[arm] = {baseline};
    for (int round = 1; round <= options_.rounds; ++round) {
      make_images(round, history_[ArmKind::grown].back());
      for (const ArmKind arm : arms) history_[arm].push_back(go_on(arm, round));
      result_.rounds.back().validation_ap = history_[ArmKind::grown].back().val_ap;
    }

    // Grown stops at its best round. A control gets its best of that round and the later ones, and so never
    // fewer steps.
    const auto best_from = [&](ArmKind arm, int round) {
      return std::ranges::max_element(history_[arm].begin() + round, history_[arm].end(), {},
                                      &Contender::val_ap);
    };
    const int best_round = best_from(ArmKind::grown, 1) - history_[ArmKind::grown].begin();
    result_.arms = {baseline};
    for (const ArmKind arm : arms) result_.arms.push_back(*best_from(arm, best_round));
    result_.handed_back =
        std::ranges::max_element(result_.arms, {}, &Contender::val_ap) - result_.arms.begin();
    std::erase_if(result_.candidates,
                  [&](const Candidate& candidate) { return candidate.round > best_round; });
    return std::move(result_);
  }

 private:
  void make_images(int round, const Contender& scorer) {
    const std::uint64_t seed = derive_seed(options_.seed, "round", round);
    const std::vector<Weakness> weaknesses =
        find_weaknesses(dataset_.val, predict_split(run_, scorer.detector, dataset_.val), classes_,
                        {val_looks_, train_looks_}, val_blocks_, seed);
    const bool aimed = options_.strategy != Strategy::naive;
    const Budget budget = share_budget(std::span(weaknesses).first(aimed ? weaknesses.size() : 0),
                                       dataset_.val.size(), classes_, makers_.conditions);
    for (const auto& [weakness, share] : budget.targets) {
      if (!weakness.significant) continue;
      run_.progress.say(fmt::format("Weak on {}: {} AP against {}. {:.0f}% of the new images aim at it.",
                                    weakness.words, points(weakness.ap_inside), points(weakness.ap_rest),
                                    100 * share));
    }

    const std::vector<Order> orders = orders_for(budget, scorer.detector, seed);
    std::vector<Candidate> candidates = generate(run_, orders, makers_.generator, makers_.gate, round);
    score_candidates(run_, scorer.detector, candidates);
    select(candidates, plan_.kept, Selection::random);
    std::ranges::copy(candidates, std::back_inserter(unranked_));
    select(candidates, plan_.kept, options_.selection);
    std::ranges::copy(candidates, std::back_inserter(result_.candidates));

    const Round& counts = result_.rounds.emplace_back(tally(budget, candidates, classes_));
    if (counts.kept == 0)
      throw Error("the gate rejected all {} images; the first because {}", counts.made,
                  candidates.front().reason);
    run_.progress.say(fmt::format("Round {}: made {} images, rejected {}, kept {}.", round, counts.made,
                                  counts.rejected, counts.kept));
  }

  std::vector<Order> orders_for(const Budget& budget, const Trained& scorer, std::uint64_t seed) {
    const std::set<Condition>& suitable = makers_.conditions.suitable;
    std::vector<Order> orders = write_orders(budget, material_.sources, classes_, suitable, plan_.made, seed);
    if (options_.strategy != Strategy::automatic) return orders;

    if (!teacher_) teacher_.emplace(run_, makers_, classes_, options_);
    const std::vector<Order> practice = write_orders(budget, material_.unseen, classes_, suitable,
                                                     practice_count(plan_), derive_seed(seed, "practice"));
    const Lesson& lesson = result_.lessons.emplace_back(teacher_->teach(practice, scorer, orders));
    run_.progress.say(
        fmt::format("Tuned the rephraser on {} pairs: mean edge-ness went from {:.2f} to {:.2f}.",
                    lesson.pairs, lesson.untuned, lesson.tuned));
    return orders;
  }

  Contender go_on(ArmKind arm, int round) {
    Recipe recipe = plan_.recipe;
    const std::span<const Sample> real = round == options_.rounds ? dataset_.train : material_.sources;
    std::vector<Sample> samples(real.begin(), real.end());
    if (arm == ArmKind::grown) samples = mix(real, result_.candidates);
    if (arm == ArmKind::unranked) samples = mix(real, unranked_);
    if (arm == ArmKind::repeat_factor) samples = repeat_rare_classes(real, classes_.size(), options_.seed);
    if (arm == ArmKind::jitter) recipe.heavy_jitter = 0.5;
    return train_on(to_string(arm), samples, recipe, &history_[arm].back(), round);
  }

  Contender train_on(const std::string& arm, std::span<const Sample> samples, const Recipe& recipe,
                     const Contender* parent, int round) {
    const TrainJob job{.name = arm,
                       .recipe = recipe,
                       .classes = classes_,
                       .train = samples,
                       .steps = parent != nullptr ? plan_.steps : plan_.baseline_steps(),
                       .seed = derive_seed(options_.seed, "train", round),
                       .start = parent != nullptr ? parent->detector.file : options_.training.weights};
    Contender contender{arm, train_stage(run_, job)};
    if (parent != nullptr) contender.losses = parent->losses;
    std::ranges::copy(contender.detector.summary.losses, std::back_inserter(contender.losses));
    contender.val_ap = average_precision(dataset_.val, predict_split(run_, contender.detector, dataset_.val),
                                         classes_.size());
    run_.progress.say(fmt::format("{}: {} AP on validation after {} steps.", arm, points(contender.val_ap),
                                  contender.losses.size()));
    return contender;
  }

  const Run& run_;
  const Material& material_;
  const Dataset& dataset_;
  const Plan& plan_;
  const Makers& makers_;
  const GrowOptions& options_;
  const std::vector<std::string> classes_;
  const std::vector<int> val_blocks_;
  const std::vector<Look> val_looks_, train_looks_;

  std::map<ArmKind, std::vector<Contender>> history_;  ///< By round, from the baseline at 0.
  std::vector<Candidate> unranked_;
  std::optional<Teacher> teacher_;
  Grown result_;
};

}  // namespace

Grown run_rounds(const Run& run, const Material& material, const Plan& plan, const Makers& makers,
                 const GrowOptions& options) {
  return Loop(run, material, plan, makers, options).run();
}

}  // namespace blindspot
