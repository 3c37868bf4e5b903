#include "pipeline/outpaint/outpaint.h"

#include <fmt/ranges.h>

#include "cli/choice.h"
#include "cli/commands.h"
#include "cli/compute_options.h"
#include "cli/outpaint_options.h"
#include "cli/training_options.h"
#include "dataset/text.h"
#include "pipeline/gates/gate.h"
#include "pipeline/gates/score_columns.h"
#include "pipeline/outpaint/ablate.h"

namespace blindspot {
namespace {

constexpr const char* kDataHelp = "A dataset, or a folder with a folder of photos for each class";
constexpr const char* kOutHelp = "A new folder, or that of a run to go on with";

template <typename Options>
struct Arguments {
  fs::path data;
  Options options;
  Compute compute;
  bool json = false;

  void add_to(CLI::App& command, const char* data_help) {
    command.add_option("DATA", data, data_help)->required();
    command.add_flag("--json", json, "Print JSON");
    add_compute_options(command, compute);
  }
};

void print(const OutpaintSummary& summary, const fs::path& out) {
  for (const std::string_view split : kSplits) {
    const auto found = summary.splits.find(std::string(split));
    if (found == summary.splits.end()) continue;
    const Yield& made = found->second;
    fmt::print("{}: {} and {} from {}{}\n", split, counted(made.images, "image"),
               counted(made.backgrounds, "background"), counted(made.seeds, "seed"),
               made.failures > 0 ? fmt::format(", of which {} failed", made.failures) : "");
  }
  fmt::print("{:.0f}% of {} passed the gates ({}); {:.1f} attempts a seed\n", 100 * summary.success_rate(),
             counted(summary.attempts(), "attempt"),
             summary.gates.empty() ? "none" : fmt::format("{}", fmt::join(summary.gates, ", ")),
             summary.attempts_per_seed());
  for (const auto& [cause, count] : summary.rejections())
    fmt::print("  {} rejected because {}\n", count, cause);
  for (const auto& [gate, cause] : summary.skipped_gates)
    fmt::print("  The {} gate did not run: {}\n", gate, cause);
  for (const auto& [detector, level] : summary.consensus)
    fmt::print("Consensus of {}: {:.2f}\n", detector, level);
  for (const auto& [pair, cosine] : summary.agreement) fmt::print("Mean {}: {:.2f}\n", pair, cosine);
  fmt::print("Dataset: {}\n", (out / kExportName).string());
}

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

void add_outpaint(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<Arguments<OutpaintOptions>>();
  OutpaintOptions& options = arguments->options;
  CLI::App& command =
      *app.add_subcommand("outpaint", "Make new scenes around real objects, with exact labels");
  command.footer("Example: blindspot outpaint photos/ --out run --count 500 --with-real");
  arguments->add_to(command, kDataHelp);
  command.add_option("--out", options.out, kOutHelp)->required();
  command.add_flag("--with-real", options.with_real, "Put the real images into the new dataset too");
  add_list(command, "--splits", options.splits,
           "Splits to outpaint, each into itself [train; all for folders of photos]")
      ->check(CLI::IsMember({"train", "val", "test"}));
  add_outpaint_options(command, options);
  command
      .add_flag_callback(
          "--no-mirror", [&options] { options.studio.mirror = false; }, "Never mirror: left and right matter")
      ->group("Canvas");
  add_list(command, "--captioners", options.captioners,
           "Report how well these models' captions agree with the prompts")
      ->group("Gates");
  command.add_option("--text-embedder", options.text_embedder, "The model that compares captions")
      ->group("Gates");

  command.callback([arguments, &progress] {
    Workspace::check(arguments->options.out);
    Source source(arguments->data, progress);
    stop_resumably_on_interrupt();
    const OutpaintSummary summary =
        outpaint(std::move(source), arguments->options, *load_models(arguments->compute), progress);
    arguments->json ? fmt::print("{}", pretty(summary)) : print(summary, arguments->options.out);
  });
}

void add_gate(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<Arguments<GateOptions>>();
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

void add_ablate(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<Arguments<AblateOptions>>();
  AblateOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand("ablate", "Measure what outpainting adds, beside mosaic and mixup");
  command.footer("Example: blindspot ablate data.yaml --out grid --count 1000 --seeds 0,1,2");
  arguments->add_to(command, kDataHelp);
  command.add_option("--out", options.outpaint.out, kOutHelp)->required();
  add_list(command, "--sets", options.sets, "What to train on")
      ->check(CLI::IsMember({"real", "augmented", kCopyPaste}))
      ->group("Grid");
  add_list(command, "--augmentations", options.augmentations, "How to train")
      ->check(CLI::IsMember({"plain", "mosaic", "mixup"}))
      ->group("Grid");
  add_list(command, "--models", options.models, "Detectors to train [--model]")->group("Grid");
  add_list(command, "--seeds", options.seeds, "Seeds of training")->group("Grid");
  command.add_option("--steps", options.steps, "Training steps of every detector")
      ->check(CLI::Range(1, 10'000'000))
      ->group("Grid");
  add_outpaint_options(command, options.outpaint);
  add_training_options(command, options.training);
  for (const char* set_by_grid : {"--mosaic", "--mixup"})
    command.remove_option(command.get_option(set_by_grid));

  command.callback([arguments, &progress] {
    AblateOptions& chosen = arguments->options;
    chosen.outpaint.studio.mirror = chosen.training.recipe.mirror;
    Workspace::check(chosen.outpaint.out);
    Source source(arguments->data, progress);
    stop_resumably_on_interrupt();
    const Ablation ablation = ablate(std::move(source), chosen, *load_models(arguments->compute), progress);
    fmt::print("{}", arguments->json ? pretty(ablation) : to_text(ablation));
  });
}

}  // namespace blindspot
