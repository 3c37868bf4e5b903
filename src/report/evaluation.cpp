#include "report/evaluation.h"

#include "dataset/text.h"
#include "report/charts.h"

namespace blindspot {
namespace {

constexpr const char* kNoWeakness = "No slice of the data is weaker than chance would explain.";

std::span<const Weakness> significant(std::span<const Weakness> weaknesses) {
  return weaknesses.first(std::ranges::count(weaknesses, true, &Weakness::significant));
}

std::string extent(const Evaluation& evaluation) {
  return fmt::format("Scored {} with {}{}.", counted(evaluation.scores.images, "image"),
                     counted(evaluation.scores.objects, "object"),
                     evaluation.split.empty() ? "" : fmt::format(" (the {} split)", evaluation.split));
}

std::string against_baseline(const BaselineComparison& baseline) {
  const bool has_interval = baseline.gain && baseline.gain->overall.bounded();
  const std::string gain = has_interval ? fmt::format("; the gain over it is {} (95% interval {})",
                                                      signed_points(baseline.gain->overall.value),
                                                      range_of(baseline.gain->overall))
                                        : "";
  return fmt::format("The baseline scores {} AP{}. Without the {} that it finds exactly, mAP w/o TP is {}.",
                     points(baseline.ap), gain, counted(baseline.hard_score.easy_objects, "object"),
                     points(baseline.hard_score.ap));
}

}  // namespace

void to_json(Json& json, const Evaluation& evaluation) {
  json = evaluation.scores;
  if (!evaluation.split.empty()) json["split"] = evaluation.split;
  if (const auto& baseline = evaluation.baseline) {
    json["baseline_AP"] = baseline->ap;
    json.update(baseline->hard_score);
    if (baseline->gain) json["gain"] = *baseline->gain;
  }
  if (const auto& diagnosis = evaluation.diagnosis) {
    json["weaknesses"] = diagnosis->weaknesses;
    json.update(diagnosis->mistakes);
  }
}

std::string to_text(const Evaluation& evaluation) {
  std::string text = extent(evaluation) + "\n\n" + to_text(evaluation.scores);
  if (evaluation.baseline) text += '\n' + against_baseline(*evaluation.baseline) + '\n';
  if (evaluation.diagnosis) {
    const auto found = significant(evaluation.diagnosis->weaknesses);
    text += '\n' + (found.empty() ? std::string(kNoWeakness) + '\n' : to_text(weaknesses_table(found)));
  }
  return text;
}

void write_report(const Evaluation& evaluation, const fs::path& path) {
  const Scores& scores = evaluation.scores;
  const auto& [weaknesses, mistakes, examples] = evaluation.diagnosis.value();
  const auto found = significant(weaknesses);
  const std::array errors{NamedMistakes{"AP50 lost", mistakes}};
  Section slices{"Scores", {slice_chart("class", scores.classes), slice_chart("size", scores.sizes)}};
  for (const std::string& column : broadest_first(scores.tags))
    slices.blocks.push_back(slice_chart(column, scores.tags.at(column)));

  Page page{
      .subject = evaluation.dataset,
      .headline =
          found.empty() ? kNoWeakness : fmt::format("The detector is weakest on {}.", found.front().words),
      .lead = {extent(evaluation)},
      .highlights = {{"AP", points(scores.ap), "at IoU 0.50 to 0.95"},
                     {"AP50", points(scores.ap50), "at IoU 0.50"},
                     {"Best F1", points(scores.best.f1),
                      fmt::format("at scores from {:.3g}", scores.best.threshold)}},
      .sections = {{"What is weak",
                    {weakness_chart("Beyond chance", found, {}), examples,
                     folded("Gaps that could be chance",
                            {weakness_chart("Unproven", std::span(weaknesses).subspan(found.size()), {})})}},
                   slices,
                   {"Errors",
                    {error_chart(errors), confusion_chart("Confusions", mistakes, evaluation.classes)}}},
      .footer = kApNote};
  if (evaluation.baseline) page.lead.push_back(against_baseline(*evaluation.baseline));
  write_page(page, path);
}

}  // namespace blindspot
