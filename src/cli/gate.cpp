#include "pipeline/gates/gate.h"

#include "cli/commands.h"
#include "cli/outpaint_options.h"
#include "dataset/text.h"
#include "pipeline/gates/score_columns.h"

namespace blindspot {
namespace {

Json as_json(const GateSummary& summary) {
  Json rows = Json::array();
  for (const auto& [file, judgement] : summary.images) {
    rows.push_back({{"file", file},
                    {"accepted", judgement.accepted},
                    {"reason", judgement.reason},
                    {"scores", judgement.scores}});
    if (!summary.skipped.empty()) rows.back()["skipped_gates"] = summary.skipped;
  }
  return rows;
}

void print_csv(const GateSummary& summary) {
  ScoreColumns columns;
  for (const auto& image : summary.images) columns.add(image.judgement.scores);
  fmt::print("{}", columns.heading({"file", "accepted", "reason"}));
  for (const auto& [file, judgement] : summary.images)
    fmt::print("{}",
               columns.row({file, judgement.accepted ? "yes" : "no", judgement.reason}, judgement.scores));
}

}  // namespace

void add_gate(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<DataArguments<GateOptions>>();
  const auto real = std::make_shared<std::optional<fs::path>>();
  CLI::App& command = *app.add_subcommand("gate", "Score images, and say which are fit to train on");
  command.footer("Example: blindspot gate images/ --expect 1 --classes car,bus,truck > verdicts.csv");
  arguments->add_to(command, "An image, a folder of them, or a dataset, whose labels are then checked too");
  command.add_option("--real", *real, "Real images, or a dataset, to fit the limits to");
  command.add_option("--expect", arguments->options.expect, "How many objects each image should show")
      ->check(CLI::Range(0, 1000));
  add_gate_options(command, arguments->options);

  command.callback([arguments, real, &progress] {
    const GateSummary summary =
        gate(arguments->data, *real, arguments->options, *load_models(arguments->compute), progress);
    arguments->json ? fmt::print("{}", pretty(as_json(summary))) : print_csv(summary);
    const auto accepted =
        std::ranges::count_if(summary.images, [](const auto& image) { return image.judgement.accepted; });
    progress.say(fmt::format("Accepted {} of {}.", accepted, counted(summary.images.size(), "image")));
  });
}

}  // namespace blindspot
