#include "report/text.h"

#include "core/printable.h"
#include "report/verdict.h"

namespace blindspot {
namespace {

/// In characters: the bytes that do not continue one.
std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string wrapped(std::string text) {
  constexpr std::size_t kWidth = 100;
  for (std::size_t line = 0; text.size() - line > kWidth;) {
    const std::size_t space = text.rfind(' ', line + kWidth);
    if (space == std::string::npos || space < line) break;
    text[space] = '\n';
    line = space + 1;
  }
  return text + '\n';
}

void add_slices(Table& table, const std::string& heading, std::span<const SliceScore> slices) {
  if (!table.empty()) table.emplace_back();
  table.push_back({heading, "images", "objects", "AP", "AP50"});
  for (const SliceScore& slice : slices) {
    if (slice.objects == 0) continue;
    table.push_back({"  " + slice.name, std::to_string(slice.images), std::to_string(slice.objects),
                     points(slice.ap), points(slice.ap50)});
  }
}

std::string spread_text(const Json& figure) {
  return points(figure["mean"]) + (figure["deviation"].is_null() ? "" : " ± " + points(figure["deviation"]));
}

}  // namespace

std::string points(double figure) {
  return figure == kUndefined ? kDash : fmt::format("{:.1f}", 100 * figure);
}

std::string signed_points(double difference) {
  return fmt::format("{:+.1f}", 100 * difference);
}

std::string range_of(const Interval& interval) {
  return interval.bounded() ? signed_points(interval.low) + " to " + signed_points(interval.high) : kDash;
}

std::string to_text(const Table& table) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - width_of(cell), ' ');
      fmt::format_to(std::back_inserter(text), fmt::runtime(i == 0 ? "{0}{1}" : "  {1}{0}"), cell, padding);
    }
    text += '\n';
  }
  return text;
}

Table arms_table(const Summary& summary) {
  Table table{{"detector", "steps", "val AP", "test AP", "AP50", "AP75", "F1"}};
  const bool has_hard_scores =
      std::ranges::any_of(summary.arms, [](const Arm& arm) { return arm.hard_score.has_value(); });
  if (has_hard_scores) table.front().emplace_back("mAP w/o TP");
  for (const Arm& arm : summary.arms) {
    table.push_back({arm.name, std::to_string(arm.steps), points(arm.validation_ap), points(arm.test.ap),
                     points(arm.test.ap50), points(arm.test.ap75), points(arm.test.best.f1)});
    if (has_hard_scores) table.back().push_back(arm.hard_score ? points(arm.hard_score->ap) : kDash);
  }
  return table;
}

std::vector<GainRow> gain_rows(const Summary& summary) {
  const Scores& before = summary.arm(summary.control)->test;
  const Scores& after = summary.arm("grown")->test;
  std::vector<GainRow> rows{{"all images", summary.test.images, before.ap, after.ap, summary.gain.overall}};
  for (const std::string& column : broadest_first(summary.gain.tags)) {
    const std::vector<SliceScore>& slices = after.tags.at(column);
    for (std::size_t i = 0; i < slices.size(); ++i) {
      if (slices[i].ap == kUndefined) continue;
      rows.push_back({column + ": " + slices[i].name, slices[i].images, before.tags.at(column).at(i).ap,
                      slices[i].ap, summary.gain.tags.at(column).at(slices[i].name)});
    }
  }
  return rows;
}

Table gains_table(const Summary& summary) {
  Table table{{"test AP on", "images", summary.control, "grown", "gain", "95% interval"}};
  for (const GainRow& row : gain_rows(summary)) {
    table.push_back({row.name, std::to_string(row.images), points(row.before), points(row.after),
                     signed_points(row.gain.value), range_of(row.gain)});
  }
  return table;
}

Table weaknesses_table(std::span<const Weakness> weaknesses) {
  Table table{{"weakness", "images", "objects", "AP", "AP of rest", "at stake", "95% interval"}};
  for (const Weakness& weakness : weaknesses) {
    if (weakness.objects == 0) {  // Asked for by the user, and not measured.
      table.emplace_back(table.front().size(), kDash).front() = weakness.words;
      continue;
    }
    table.push_back({weakness.words + (weakness.significant ? "" : " (could be chance)"),
                     std::to_string(weakness.images.size()), std::to_string(weakness.objects),
                     points(weakness.ap_inside), points(weakness.ap_rest), points(weakness.at_stake.value),
                     range_of(weakness.at_stake)});
  }
  return table;
}

Table comparison_table(const Json& comparison) {
  Table table{{"trained on", "synthetic", "steps", "val AP", "test AP", "mAP w/o TP"}};
  for (const Json& row : comparison) {
    table.push_back({row["name"], row["synthetic"].dump(), row["steps"].dump(),
                     spread_text(row["validation_AP"]), spread_text(row["AP"]),
                     spread_text(row["mAP_without_TP"])});
  }
  return table;
}

std::string to_text(const Summary& summary) {
  const Conclusion conclusion = verdict(summary);
  std::string text = conclusion.headline + '\n' + wrapped(conclusion.evidence + ' ' + conclusion.choice);
  text += '\n' + to_text(arms_table(summary));
  if (!summary.gain.tags.empty()) text += '\n' + to_text(gains_table(summary));
  return text;
}

std::string to_text(const Scores& scores) {
  Table figures(2);
  for (const auto& [name, figure] : scores.coco_figures()) {
    figures[0].emplace_back(name);
    figures[1].push_back(points(figure));
  }
  Table slices;
  add_slices(slices, "class", scores.classes);
  add_slices(slices, "size", scores.sizes);
  for (const std::string& column : broadest_first(scores.tags))
    add_slices(slices, column, scores.tags.at(column));
  const OperatingPoint& best = scores.best;
  const std::string threshold =
      best.f1 > 0 ? fmt::format("Best F1 is {} at scores from {:.3g}: precision {}, recall {} (IoU 0.5).",
                                points(best.f1), best.threshold, points(best.precision), points(best.recall))
                  : "No object was found at any score.";
  return fmt::format("{}\n{}\n\n{}", to_text(figures), threshold, to_text(slices));
}

}  // namespace blindspot
