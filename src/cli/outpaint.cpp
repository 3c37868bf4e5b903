#include "pipeline/outpaint/outpaint.h"

#include <fmt/ranges.h>

#include "cli/choice.h"
#include "cli/commands.h"
#include "cli/outpaint_options.h"
#include "cli/training_options.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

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

}  // namespace

void add_outpaint(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<DataArguments<OutpaintOptions>>();
  OutpaintOptions& options = arguments->options;
  CLI::App& command =
      *app.add_subcommand("outpaint", "Make new scenes around real objects, with exact labels");
  command.footer("Example: blindspot outpaint photos/ --out run --count 500 --with-real");
  arguments->add_to(command, kPhotosHelp);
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

}  // namespace blindspot
