#include "cli/commands.h"
#include "cli/compute_options.h"
#include "cli/rephraser_options.h"
#include "core/error.h"
#include "core/json.h"
#include "core/random.h"
#include "text/templates.h"

namespace blindspot {
namespace {

struct RephraseArguments {
  std::vector<std::string> captions;
  std::optional<fs::path> file;
  std::string condition;
  RephraserArguments rephraser;
  RewriteOptions options;
  std::optional<std::string> list;
  std::uint64_t seed = 0;
  bool json = false;
};

void run(const RephraseArguments& arguments, Progress& progress) {
  if (!arguments.file && arguments.captions.empty())
    throw UsageError("give a caption, or a file of them with --captions");
  const RephraserOptions options = arguments.rephraser.resolved();
  const std::string condition = arguments.condition.empty() ? "" : condition_name(arguments.condition);
  if (std::ranges::contains(arguments.rephraser.forbidden, condition, condition_name)) {
    throw UsageError("--condition asks for {}, which --forbid rules out", condition);
  }
  std::vector<RewriteRequest> requests;
  for (const std::string& caption : arguments.file ? read_captions(*arguments.file) : arguments.captions) {
    requests.push_back({caption, condition, derive_seed(arguments.seed, "rephrase", requests.size())});
  }

  RewriteOptions drawing = arguments.options;
  if (arguments.list) {
    drawing.list_instruction = fill_instruction(Template(*arguments.list), arguments.rephraser.domain,
                                                options.classes, drawing.count);
  }

  const Rewrites rewrites = load_models(arguments.rephraser.compute)
                                ->rephraser(options, progress)
                                ->rewrite(requests, arguments.rephraser.adapter, drawing, progress);
  if (rewrites.invalid == rewrites.drawn) {
    throw Error("none of the {} rewrites drawn was valid; leave out --free, or use a larger model",
                rewrites.drawn);
  }
  if (rewrites.invalid > 0)
    progress.warn(fmt::format("{} of the {} rewrites drawn were invalid, and are left out", rewrites.invalid,
                              rewrites.drawn));

  Json rows = Json::array();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (arguments.json) {
      rows.push_back({{"caption", requests[i].caption},
                      {"prompt", rewrite_message(requests[i])},
                      {"condition", condition},
                      {"rewrites", rewrites.prompts[i]}});
      continue;
    }
    if (i > 0) fmt::print("\n");
    for (const std::string& prompt : rewrites.prompts[i]) fmt::print("{}\n", prompt);
  }
  if (arguments.json) fmt::print("{}", pretty(rows));
}

}  // namespace

void add_rephrase(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<RephraseArguments>();
  CLI::App* command = app.add_subcommand("rephrase", "Turn captions into prompts for harder images");
  command->footer(
      "Example:\n  blindspot rephrase \"5 cars, small, on the left; well lit.\" --classes car,bus "
      "--condition rain");
  CLI::Option* typed = command->add_option("CAPTION", arguments->captions, "Captions, each in quotes");
  command
      ->add_option("--captions", arguments->file, "A file with a caption on each line, as `caption` prints")
      ->excludes(typed);
  command->add_option("--count", arguments->options.count, "Rewrites for each caption")
      ->check(CLI::Range(1, 10000));
  command->add_option("--condition", arguments->condition, "The main condition of every rewrite");
  command->add_option("--temperature", arguments->options.temperature, "Lower keeps to likelier words")
      ->check(CLI::Range(0.01, 100.0));
  command
      ->add_option("--top-p", arguments->options.top_p,
                   "Draw from the likeliest words that reach this chance")
      ->check(CLI::Range(0.01, 1.0));
  command->add_option("--seed", arguments->seed, "The same seed gives the same rewrites");
  add_rephraser_options(*command, arguments->rephraser);
  command
      ->add_option(
          "--list", arguments->list,
          "Ask for all of a caption's rewrites in one answer, by this template: candidates or your own file")
      ->needs("--free");
  command->add_flag("--json", arguments->json, "Print a list of {caption, prompt, condition, rewrites}");
  command->callback([arguments, &progress] { run(*arguments, progress); });
}

}  // namespace blindspot
