#include "dataset/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "cli/audit.h"
#include "cli/commands.h"
#include "core/parallel.h"
#include "core/printable.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::array<std::string_view, 3> kSizes = {"small", "medium", "large"};

struct CheckArguments {
  fs::path data;
  AuditArguments audit;
  bool json = false;
};

Json json_of(const CheckSummary& summary) {
  Json result = {{"classes", summary.classes}, {"splits", Json::object()}, {"problems", Json::array()}};
  for (const auto& [name, counts] : summary.splits) {
    Json& split = result["splits"][name] = {{"images", counts.images},
                                            {"boxes", counts.boxes},
                                            {"backgrounds", counts.backgrounds},
                                            {"boxes_by_class", counts.by_class},
                                            {"images_by_tag", counts.images_by_tag}};
    for (std::size_t size = 0; size < kSizes.size(); ++size)
      split["boxes_by_size"][kSizes[size]] = counts.by_size[size];
  }
  for (const Problem& problem : summary.problems) {
    Json entry = {{"kind", problem.kind}, {"file", problem.file.string()}, {"message", problem.message}};
    if (problem.line > 0) entry["line"] = problem.line;
    result["problems"].push_back(std::move(entry));
  }
  return result;
}

void print_line(const std::string& line) {
  fmt::print("{}\n", printable(line));
}

struct Row {
  std::string name;
  std::function<std::size_t(const SplitCounts&)> count;
};

/// A column for each split, and a bar for their sum.
void print_histogram(std::string_view title, const std::vector<Row>& rows, const CheckSummary& summary) {
  constexpr std::size_t kBar = 30;
  std::vector<std::string> lines;
  std::vector<std::size_t> sums;
  for (const Row& row : rows) {
    lines.push_back(fmt::format("  {:<22.22}", row.name));
    sums.push_back(0);
    for (const auto& [split, counts] : summary.splits) {
      lines.back() += fmt::format("{:>9}", row.count(counts));
      sums.back() += row.count(counts);
    }
  }
  std::string header = fmt::format("{:<24.24}", title);
  for (const auto& [split, counts] : summary.splits) header += fmt::format("{:>9}", split);
  print_line(header);
  const std::size_t most = std::max<std::size_t>(1, std::ranges::max(sums));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    print_line(sums[i] == 0 ? lines[i]
                            : lines[i] + "  " + std::string((kBar * sums[i] + most - 1) / most, '#'));
  }
  print_line("");
}

void print_tags(const CheckSummary& summary) {
  constexpr std::size_t kMaxValues = 30;  // More, and the column is a measurement or a name.
  std::map<std::string, std::set<std::string>> columns;
  for (const auto& [split, counts] : summary.splits) {
    for (const auto& [column, values] : counts.images_by_tag) {
      for (const auto& [value, images] : values) columns[column].insert(value);
    }
  }
  for (const auto& [column, values] : columns) {
    if (values.size() > kMaxValues) continue;
    std::vector<Row> rows;
    for (const std::string& value : values) {
      rows.push_back({value, [&](const SplitCounts& counts) -> std::size_t {
                        const auto tags = counts.images_by_tag.find(column);
                        return tags != counts.images_by_tag.end() && tags->second.contains(value)
                                   ? tags->second.at(value)
                                   : 0;
                      }});
    }
    print_histogram("images by " + column, rows, summary);
  }
}

void print(const CheckSummary& summary) {
  print_histogram("counts",
                  {{"images", &SplitCounts::images},
                   {"images with no box", &SplitCounts::backgrounds},
                   {"boxes", &SplitCounts::boxes}},
                  summary);
  std::vector<Row> classes;
  classes.reserve(summary.classes.size());
  for (std::size_t i = 0; i < summary.classes.size(); ++i) {
    classes.push_back({summary.classes[i], [i](const SplitCounts& counts) { return counts.by_class[i]; }});
  }
  print_histogram("boxes by class", classes, summary);
  std::vector<Row> sizes;
  sizes.reserve(kSizes.size());
  for (std::size_t i = 0; i < kSizes.size(); ++i) {
    sizes.push_back({std::string(kSizes[i]), [i](const SplitCounts& counts) { return counts.by_size[i]; }});
  }
  print_histogram("boxes by size", sizes, summary);
  print_tags(summary);
  print_line(counted(summary.problems.size(), "problem"));
  for (const std::string& line : describe_problems(summary.problems, 10)) print_line("  " + line);
}

void print(std::span<const Suspect> suspects, std::span<const std::string> classes) {
  constexpr std::size_t kShown = 20;
  print_line("");
  print_line(counted(suspects.size(), "doubtful label") +
             (suspects.size() > kShown ? "; --json lists all" : ""));
  for (const Suspect& suspect : suspects | std::views::take(kShown)) {
    print_line(fmt::format("  {:.2f}  {}: {}", suspect.score, suspect.sample->image.string(),
                           describe(suspect, classes)));
  }
}

void check(const CheckArguments& arguments, Progress& progress) {
  arguments.audit.check();
  if (arguments.audit.compute.threads > 0) limit_threads(arguments.audit.compute.threads);
  const CheckSummary summary = check_dataset(arguments.data, progress);
  std::optional<std::vector<Suspect>> suspects;
  if (arguments.audit.wanted()) suspects = audit(summary.sound, arguments.audit, progress);

  if (!arguments.json) {
    print(summary);
    if (suspects) print(*suspects, summary.classes);
    return;
  }
  Json result = json_of(summary);
  if (suspects) {
    Json& list = result["audit"] = Json::array();
    for (const Suspect& suspect : *suspects) list.push_back(json_of(suspect, summary.classes));
  }
  fmt::print("{}", pretty(result));
}

}  // namespace

void add_check(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<CheckArguments>();
  CLI::App* command =
      app.add_subcommand("check", "Count a dataset, and find its faults, duplicates and leaks");
  command->add_option("DATA", arguments->data, "A folder, a data.yaml, a COCO file or a CVAT file")
      ->required();
  command->add_flag("--json", arguments->json, "Print the result as JSON, with every problem");
  add_audit_options(*command, arguments->audit);
  command->footer("Example: blindspot check data.yaml --detector run/detector.safetensors --draw doubts");
  command->callback([arguments, &progress] { check(*arguments, progress); });
}

}  // namespace blindspot
