#include "pipeline/grow.h"

#include <fmt/ranges.h>

#include "cli/choice.h"
#include "cli/commands.h"
#include "cli/compute_options.h"
#include "cli/language_options.h"
#include "cli/own_options.h"
#include "cli/painter_options.h"
#include "cli/review_options.h"
#include "cli/training_options.h"
#include "core/duration.h"
#include "core/error.h"
#include "dataset/io.h"
#include "report/text.h"
#include "workspace/workspace.h"

namespace blindspot {
namespace {

struct GrowArguments {
  fs::path data;
  GrowOptions options;
  Compute compute;
  bool json = false;
  bool dry_run = false;
  bool preview = false;
};

void add_conditions(CLI::App& command, const std::string& flag, std::set<Condition>& conditions,
                    const std::string& help) {
  const auto read = [&conditions](const std::vector<std::string>& names) {
    for (const std::string& name : names) conditions.insert(condition_called(name));
  };
  command.add_option_function<std::vector<std::string>>(flag, read, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST")
      ->group("Images");
}

void add_shared_options(CLI::App& command, GrowArguments& arguments) {
  GrowOptions& options = arguments.options;
  command.add_option("--seed", options.seed, "Seed of every random choice");
  command.add_flag("--json", arguments.json, "Print JSON");
  add_compute_options(command, arguments.compute);

  command.add_option("--rounds", options.rounds, "Rounds of making images and retraining")
      ->check(CLI::Range(1, 100))
      ->group("Plan");
  command.add_option("--steps", options.steps, "Training steps of a round; the baseline gets half")
      ->check(CLI::Range(1, 10'000'000))
      ->group("Plan");
  command.add_option("--count", options.count, "Synthetic images to keep in each round")
      ->check(CLI::Range(1, 1'000'000))
      ->group("Plan");
  add_choice(command, "--controls", options.controls,
             {{"real_only", Controls::real_only}, {"all", Controls::all}, {"none", Controls::none}},
             "What grown is compared with; all adds jitter, repeat_factor and unranked")
      ->group("Plan");
  add_strategy_options(command, options);
  add_review_options(command, options);
}

void print(const Summary& summary, const GrowArguments& arguments) {
  if (arguments.json) return fmt::print("{}", pretty(summary));
  fmt::print("{}\n", to_text(summary));
  if (summary.extra.contains("comparison"))
    fmt::print("{}\n", to_text(comparison_table(summary.extra["comparison"])));
  fmt::print("Report: {}\n", (arguments.options.out / "report.html").string());
}

void run_grow(GrowArguments& arguments, Progress& progress) {
  GrowOptions& options = arguments.options;
  options.dataset_name = arguments.data.string();
  if (options.own.trains() && options.controls == Controls::none)
    throw UsageError(
        "--controls none: with --trainer, only real_only is known to have trained as long as grown");
  Workspace::check(options.out);
  Dataset dataset = read_dataset(arguments.data, progress);

  if (arguments.preview) {
    const auto models = options.painting.is_on() ? load_models(arguments.compute) : nullptr;
    const fs::path sheet = preview(dataset, options, models.get(), progress);
    fmt::print("{}", arguments.json ? pretty({{"preview", sheet}}) : sheet.string() + '\n');
  } else if (arguments.dry_run) {
    const Json plan = dry_run(std::move(dataset), options, *load_models(arguments.compute), progress);
    fmt::print("{}",
               arguments.json
                   ? pretty(plan)
                   : fmt::format("{}\n", fmt::join(plan["text"].get<std::vector<std::string>>(), "\n")));
  } else {
    stop_resumably_on_interrupt();
    print(grow(std::move(dataset), options, *load_models(arguments.compute), progress), arguments);
  }
}

}  // namespace

void add_grow(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<GrowArguments>();
  GrowOptions& options = arguments->options;
  CLI::App& command =
      *app.add_subcommand("grow", "Find a detector's blind spots, make images of them, and measure the gain");
  command.footer("Conditions: " + condition_names() +
                 "\n\nExample: blindspot grow data.yaml --out run --want \"night, fog\" --time 20m");
  command.add_option("DATA", arguments->data, "A dataset's folder, data.yaml or COCO file")->required();
  command.add_option("--out", options.out, "A new folder, or that of a run to go on with")->required();
  add_shared_options(command, *arguments);
  command
      .add_option_function<std::string>(
          "--time", [&options](const std::string& text) { options.seconds = parse_duration(text); },
          "Fit the plan to a time, such as 90s, 20m or 1h30m")
      ->group("Plan");
  CLI::Option* dry =
      command.add_flag("--dry-run", arguments->dry_run, "Print the plan with its time and disk, and stop")
          ->group("Plan");

  add_conditions(command, "--want", options.wanted, "Conditions to make even if validation lacks them");
  add_conditions(command, "--forbid", options.forbidden, "Conditions never to make");
  add_choice(command, "--select", options.selection,
             {{"band", Selection::band}, {"loss", Selection::loss}, {"random", Selection::random}},
             "Of those that pass the gate, keep the ones of middling loss, of highest loss, or any")
      ->group("Images");
  command
      .add_option("--domain-preset", options.domain_preset,
                  "A file that says which classes have lamps, and the like")
      ->group("Images");
  command.add_flag("--preview", arguments->preview, "Write a contact sheet of the conditions, and stop")
      ->excludes(dry)
      ->group("Images");
  add_language_options(command, options);
  command
      .add_option("--unlabelled", options.unlabelled,
                  "A folder of real images or videos with no labels, or one video")
      ->group("Images");
  command
      .add_option("--outpaint", options.outpaint_share,
                  "Share of the images that are new scenes around real objects")
      ->check(CLI::Range(0.0, 1.0))
      ->group("Images");
  command
      .add_option("--inpainter", options.inpainter,
                  "What paints those: render, a model's id or folder, or a server's URL")
      ->group("Images");
  add_painting_options(command, options.painting);
  add_training_options(command, options.training);
  add_own_options(command, options.own);
  command.callback([arguments, &progress] { run_grow(*arguments, progress); });
}

void add_demo(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<GrowArguments>();
  arguments->options = {.out = "demo", .steps = 150, .count = 300};
  CLI::App& command = *app.add_subcommand("demo", "Draw a small biased dataset, and grow it");
  command.footer("Example: blindspot demo");
  command.add_option("--out", arguments->options.out, "A new folder, or that of a demo to go on with");
  add_shared_options(command, *arguments);
  command.callback([arguments, &progress] {
    stop_resumably_on_interrupt();
    print(demo(arguments->options, *load_models(arguments->compute), progress), *arguments);
  });
}

}  // namespace blindspot
