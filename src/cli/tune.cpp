#include "cli/commands.h"
#include "cli/compute_options.h"
#include "cli/rephraser_options.h"
#include "cli/tune_generator.h"
#include "cli/tuning_options.h"
#include "core/error.h"
#include "core/json.h"
#include "core/random.h"
#include "text/pairs.h"

namespace blindspot {
namespace {

struct TuneArguments {
  std::optional<fs::path> pairs;
  std::optional<fs::path> captions;
  fs::path out;
  RephraserArguments rephraser;
  TuneOptions options;
  bool json = false;
};

/// The captions take turns with each main condition, and with none.
std::vector<RewriteRequest> warm_up_requests(const TuneArguments& arguments,
                                             std::vector<std::string> conditions) {
  conditions.emplace_back();
  std::vector<RewriteRequest> requests;
  for (const std::string& caption : read_captions(*arguments.captions)) {
    const std::size_t index = requests.size();
    requests.push_back({caption, conditions[index % conditions.size()],
                        derive_seed(arguments.options.seed, "caption", index)});
  }
  return requests;
}

void run(const TuneArguments& arguments, Progress& progress) {
  if (!arguments.pairs && !arguments.captions) throw UsageError("give --pairs, or captions with --warm-up");
  const RephraserOptions options = arguments.rephraser.resolved();
  const auto pairs = arguments.pairs ? read_pairs(*arguments.pairs) : std::vector<PreferencePair>();
  const auto requests =
      arguments.captions ? warm_up_requests(arguments, options.conditions) : std::vector<RewriteRequest>();

  const auto rephraser = load_models(arguments.rephraser.compute)->rephraser(options, progress);
  const AdapterFolder& from = arguments.rephraser.adapter;
  const TuneSummary summary =
      arguments.pairs ? rephraser->tune(pairs, from, arguments.out, arguments.options, progress)
                      : rephraser->warm_up(requests, from, arguments.out, arguments.options, progress);
  if (arguments.json) {
    fmt::print(
        "{}",
        pretty({{"adapter", arguments.out.string()}, {"steps", summary.steps}, {"losses", summary.losses}}));
  } else {
    fmt::print("Wrote {} after {} steps; the last epoch's loss was {:.3f}.\n", arguments.out.string(),
               summary.steps, summary.losses.back());
  }
}

}  // namespace

void add_tune(CLI::App& app, Progress& progress) {
  constexpr const char* kExample =
      "Example:\n  blindspot tune rephraser --pairs pairs.jsonl --classes car,bus --out tuned";
  const auto arguments = std::make_shared<TuneArguments>();
  CLI::App* tune = app.add_subcommand("tune", "Tune a model")->require_subcommand(1)->footer(kExample);
  CLI::App* command =
      tune->add_subcommand("rephraser", "Teach the rephraser which rewrites are wanted")->footer(kExample);
  TuneOptions& options = arguments->options;
  CLI::Option* pairs =
      command->add_option("--pairs", arguments->pairs, "DPO on these pairs: JSON Lines, as TRL takes them");
  command
      ->add_option("--warm-up", arguments->captions,
                   "Supervised tuning on random rewrites of this file's captions")
      ->excludes(pairs);
  command->add_option("--out", arguments->out, "A new folder for the adapter")->required();
  add_rephraser_options(*command, arguments->rephraser);
  // These shape a new adapter.
  for (CLI::Option* option : add_shape_options(*command, "--", options.shape)) option->excludes("--adapter");
  add_schedule_options(*command, "--", options);
  command->add_option("--seed", options.seed, "The same seed gives the same adapter");
  command->add_flag("--json", arguments->json, "Print {adapter, steps, losses}");
  command->callback([arguments, &progress] { run(*arguments, progress); });
  add_tune_generator(*tune, progress);
}

}  // namespace blindspot
