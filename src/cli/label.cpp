#include "cli/commands.h"
#include "cli/compute_options.h"
#include "cli/format_option.h"
#include "cli/painter_options.h"
#include "cli/training_options.h"
#include "dataset/text.h"
#include "pipeline/label_images.h"

namespace blindspot {
namespace {

struct LabelArguments {
  LabelOptions options;
  Compute compute;
  bool json = false;
};

struct LabelRow {
  std::string name;
  ClassThreshold fitted;
  std::size_t boxes = 0, doubtful = 0;
};

/// One for each class, and then one for all.
std::vector<LabelRow> rows_of(const LabelSummary& summary) {
  std::vector<LabelRow> rows;
  LabelRow all{"all", {summary.thresholds.overall}};
  for (const ClassThreshold& fitted : summary.thresholds.classes) {
    rows.push_back({summary.dataset.classes[rows.size()].name, fitted});
    all.fitted.objects += fitted.objects;
  }
  for (const Sample& sample : summary.dataset.train) {
    for (const Object& object : sample.objects) {
      for (LabelRow* row : {&rows[object.label], &all}) ++(object.ignore ? row->doubtful : row->boxes);
    }
  }
  rows.push_back(all);
  return rows;
}

Json json_of(const LabelRow& row) {
  const OperatingPoint& sure = row.fitted.sure;
  Json json{{"boxes", row.boxes}, {"doubtful", row.doubtful}, {"threshold", sure.threshold}};
  if (row.fitted.objects > 0) {
    json.update({{"held_out", row.fitted.objects},
                 {"precision", sure.precision},
                 {"recall", sure.recall},
                 {"F1", sure.f1}});
  }
  return json;
}

void print_json(const LabelSummary& summary) {
  const std::vector<LabelRow> rows = rows_of(summary);
  Json json = json_of(rows.back());
  json.update({{"dataset", summary.folder}, {"images", summary.dataset.train.size()}});
  for (const LabelRow& row : std::span(rows).first(rows.size() - 1)) json["classes"][row.name] = json_of(row);
  fmt::print("{}", pretty(json));
}

void print_table(const LabelSummary& summary) {
  const std::vector<LabelRow> rows = rows_of(summary);
  fmt::print("{:<20} {:>8} {:>8} {:>9}", "class", "boxes", "doubtful", "threshold");
  if (rows.back().fitted.objects > 0)
    fmt::print(" {:>8} {:>9} {:>6} {:>5}", "held out", "precision", "recall", "F1");
  for (const auto& [name, fitted, boxes, doubtful] : rows) {
    if (boxes + doubtful + fitted.objects == 0) continue;
    const auto& [threshold, precision, recall, f1] = fitted.sure;
    fmt::print("\n{:<20} {:>8} {:>8} {:>9}", name, boxes, doubtful,
               threshold > 1 ? "never" : fmt::format("{:.3f}", threshold));
    if (fitted.objects > 0)
      fmt::print(" {:>8} {:>9.3f} {:>6.3f} {:>5.3f}", fitted.objects, precision, recall, f1);
  }
  fmt::print("\nLabelled {}: {}\n", counted(summary.dataset.train.size(), "image"), summary.folder.string());
}

}  // namespace

void add_label(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<LabelArguments>();
  LabelOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand("label", "Give images pseudo-labels, and write them as a dataset");
  command.footer("Example: blindspot label frames/ --like data.yaml --class-map truck=van --out labelled");
  command.add_option("IMAGES", options.images, "An image, or a folder of them")->required();
  command.add_option("--out", options.out, "A new folder, or that of a run to go on with")->required();
  command.add_option("--like", options.like,
                     "A labelled dataset: gives the classes, and thresholds fitted on its validation split");
  add_format_option(command, options.format, "The format to write [that dataset's; or coco]");
  command.add_flag("--json", arguments->json, "Print JSON");
  add_compute_options(command, arguments->compute);
  add_labeller_options(command, options.labeller);
  command
      .add_option("--min-score", options.labeller.min_score, "One threshold for all classes [fitted; or 0.5]")
      ->check(CLI::Range(0.002, 1.0))
      ->group("Labeller");
  command.callback([arguments, &progress] {
    stop_resumably_on_interrupt();
    const LabelSummary summary = label_images(arguments->options, *load_models(arguments->compute), progress);
    (arguments->json ? print_json : print_table)(summary);
  });
}

}  // namespace blindspot
