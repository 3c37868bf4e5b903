#include "report/report.h"

#include "dataset/text.h"
#include "report/advice.h"
#include "report/charts.h"
#include "report/examples.h"
#include "report/gallery.h"
#include "report/plots.h"
#include "report/stored.h"
#include "report/tables.h"
#include "report/verdict.h"

namespace blindspot {
namespace {

std::vector<Highlight> highlights(const Summary& summary) {
  const auto of_arm = [&](const std::string& label, const Arm& arm) {
    return Highlight{label, points(arm.test.ap), fmt::format("test AP of {}, {} steps", arm.name, arm.steps)};
  };
  const Interval& gain = summary.gain.overall;
  return {of_arm("Real images only", *summary.arm(summary.control)),
          of_arm("With synthetic images", *summary.arm("grown")),
          {"Difference", signed_points(gain.value),
           gain.bounded() ? "95% interval " + range_of(gain) : "no interval"}};
}

Block targets_chart(const Round& round, std::size_t number) {
  std::vector<Weakness> weaknesses;
  std::vector<double> shares;
  for (const Target& target : round.targets) {
    if (!target.weakness.significant && target.share == 0) continue;
    weaknesses.push_back(target.weakness);
    shares.push_back(target.share);
  }
  if (weaknesses.empty())
    return paragraph(fmt::format("Before round {}, no slice was weaker than chance would explain.", number));
  return weakness_chart(fmt::format("Before round {}", number), weaknesses, shares);
}

Section what_was_weak(const Summary& summary, const Exhibits& exhibits) {
  if (summary.rounds.empty()) return {};
  std::vector<Weakness> first;
  std::ranges::transform(summary.rounds.front().targets, std::back_inserter(first), &Target::weakness);
  std::vector<Block> later;
  for (std::size_t i = 1; i < summary.rounds.size(); ++i)
    later.push_back(targets_chart(summary.rounds[i], i + 1));
  return {"What was weak",
          {paragraph(fmt::format(
               "A detector was trained on {} and examined on {} others, the validation split. Its "
               "weaknesses there decided what to make.",
               counted(summary.train.images, "real image"), summary.val.images)),
           targets_chart(summary.rounds.front(), 1),
           weak_examples(first, exhibits.dataset.val, exhibits.diagnosed, summary.classes),
           folded("Later rounds", later)}};
}

Block rounds_table(std::span<const Round> rounds) {
  Table table{{"round", "made", "rejected", "kept", "edge-ness", "val AP after"}};
  for (const Round& round : rounds) {
    table.push_back({fmt::format("Round {}", table.size()), std::to_string(round.made),
                     std::to_string(round.rejected), std::to_string(round.kept),
                     round.mean_edgeness ? fmt::format("{:.2f}", *round.mean_edgeness) : kDash,
                     points(round.validation_ap)});
  }
  return table_block(
      "Rounds",
      "Broken images are rejected, and as many of the rest are kept as the plan asks. Edge-ness is the "
      "detector’s mean loss on the kept ones: higher is harder.",
      table);
}

Section what_we_made(const Summary& summary, const Exhibits& exhibits) {
  std::map<std::string, std::size_t> conditions;
  for (const Round& round : summary.rounds) {
    for (const auto& [name, count] : round.conditions) conditions[name] += count;
  }
  return {"What we made",
          {rounds_table(summary.rounds), gallery_slot(/*for_review=*/true), map_chart(exhibits.map),
           folded("Conditions", {count_chart("Conditions in the kept images", "condition", conditions)}),
           folded("Scores, difficulty and variety",
                  {score_histograms(exhibits.candidates), edgeness_chart(summary.extra),
                   diversity_table(summary.extra)}),
           folded("Prompts", {strategy_gallery(exhibits.strategies, exhibits.dataset.train, summary.classes),
                              words_chart(summary.extra)})}};
}

Block mistakes_in_detail(const Summary& summary) {
  std::vector<NamedMistakes> detectors;
  for (const Arm* arm : {summary.arm(summary.control), summary.arm("grown")}) {
    if (arm->mistakes) detectors.push_back({arm->name, *arm->mistakes});
  }
  std::vector blocks{error_chart(detectors)};
  for (const auto& [name, mistakes] : detectors)
    blocks.push_back(confusion_chart("Confusions of " + name, mistakes, summary.classes));
  return folded("Kinds of error, and confusions", blocks);
}

Section what_changed(const Summary& summary, const Analyses& analyses, const Exhibits& exhibits) {
  const Scores& before = summary.arm(summary.control)->test;
  const Scores& after = summary.arm("grown")->test;
  return {
      "What changed",
      {paragraph(fmt::format(
           "Each detector was scored once on {} with {}. They took no part in training or in any choice.",
           counted(summary.test.images, "real test image"), counted(summary.test.objects, "object"))),
       gain_chart(summary), change_chart("class", summary.control, before.classes, after.classes),
       change_chart("size", summary.control, before.sizes, after.sizes),
       table_block("Every detector", "F1 is taken at each detector’s best threshold.", arms_table(summary)),
       comparison_chart(summary.extra), transfer_table(analyses.transfer),
       fates_table(analyses.fates, summary.control),
       folded("Examples of those mistakes", {fate_examples(analyses.fates, summary.control, exhibits)}),
       mistakes_in_detail(summary),
       folded("Real and synthetic counts", census_tables(analyses.census, summary)),
       folded("Training curves", {loss_chart(summary.arms)})}};
}

Section what_next(const Summary& summary, const Analyses& analyses, const Dataset& dataset) {
  const std::vector<std::string> advice = what_to_collect(analyses.remaining, dataset);
  return {"Which real images to collect next",
          {paragraph(advice.empty()
                         ? "No slice of the validation images is clearly weaker than the rest. Collect "
                           "the scenes that this dataset does not show at all: no score here speaks for them."
                         : fmt::format("On validation, the {} detector is still weakest on these.",
                                       summary.handed_back)),
           list_block(advice)}};
}

}  // namespace

void write_report(const Summary& summary, const Analyses& analyses, const Exhibits& exhibits,
                  const fs::path& run) {
  const Conclusion conclusion = verdict(summary);
  const Page page{.subject = summary.dataset,
                  .tone = to_string(effect_of(summary.gain.overall)),
                  .headline = conclusion.headline,
                  .lead = {conclusion.evidence, conclusion.choice},
                  .highlights = highlights(summary),
                  .sections = {what_was_weak(summary, exhibits),
                               what_we_made(summary, exhibits),
                               what_changed(summary, analyses, exhibits),
                               what_next(summary, analyses, exhibits.dataset),
                               {"Notes", {list_block(summary.notes)}}},
                  .footer = fmt::format(
                      "{} "
                      "Intervals cover the luck of which images were tested, with neighbouring frames taken "
                      "together; they do not cover the luck of training. Seed {}.",
                      kApNote, summary.seed)};
  store_report(run, page, exhibits.candidates, summary.classes);
  StoredReport(run).write(1, exhibits.dataset.train, run / kReportName);
}

}  // namespace blindspot
