#include "report/outpainting.h"

#include "dataset/text.h"
#include "report/charts.h"
#include "report/plots.h"
#include "report/report.h"
#include "report/stored.h"

namespace blindspot {
namespace {

Block level_chart(const std::string& title, const std::string& note, std::vector<std::string> headings,
                  const std::map<std::string, double>& levels) {
  std::multimap<double, std::string, std::greater<>> ranked;
  for (const auto& [name, level] : levels) ranked.emplace(level, name);
  Table table{std::move(headings)};
  std::vector<Mark> marks;
  for (const auto& [level, name] : ranked) {
    table.push_back({name, fmt::format("{:.2f}", level)});
    marks.push_back({.to = level});
  }
  return table_block(title, note, table, marks);
}

std::vector<std::string> skipped_gates(const Json& summary) {
  std::vector<std::string> sentences;
  for (const auto& [gate, cause] : summary["skipped_gates"].get<std::map<std::string, std::string>>())
    sentences.push_back(fmt::format("The {} gate did not run: {}", gate, cause));
  return sentences;
}

}  // namespace

void write_outpainting_report(const Json& summary, std::span<const Candidate> attempts, const Dataset& real,
                              const fs::path& run) {
  const Page page{
      .subject = "outpaint",
      .headline = fmt::format("Made {} around real objects.", counted(summary["images"], "image")),
      .lead = {"No detector was trained on them here: “blindspot ablate” measures whether they help."},
      .highlights = {{"Images", summary["images"].dump(),
                      "and " + counted(summary["backgrounds"], "background")},
                     {"Attempts", summary["attempts"].dump(),
                      fmt::format("{:.1f} for a seed", summary["attempts_per_seed"].get<double>())},
                     {"Passed the gates", fmt::format("{:.0f}%", 100 * summary["success_rate"].get<double>()),
                      "of the attempts"}},
      .sections = {{"What we made", {gallery_slot(/*for_review=*/false)}},
                   {"The gates",
                    {list_block(skipped_gates(summary)),
                     count_chart("Why attempts were rejected", "cause", summary["rejections"]),
                     score_histograms(attempts),
                     level_chart("Prompts and captions", "The mean cosine of their embeddings.",
                                 {"pair", "cosine"}, summary["agreement"])}},
                   {"The seeds",
                    {level_chart(
                        "Consensus of the detectors",
                        "How often the others agree with a detector’s box, at an IoU of 0.95. Each photo "
                        "gets the box of the highest that has one.",
                        {"detector", "consensus"}, summary["consensus"])}}},
      .footer = "The pictures and histograms are of the training split. attempts.csv lists every attempt."};
  store_report(run, page, attempts, real.class_names());
  StoredReport(run).write(1, real.train, run / kReportName);
}

}  // namespace blindspot
