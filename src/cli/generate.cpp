#include "cli/commands.h"
#include "cli/compute_options.h"
#include "cli/painter_options.h"
#include "cli/training_options.h"
#include "core/error.h"
#include "dataset/text.h"
#include "pipeline/paint.h"

namespace blindspot {
namespace {

struct GenerateArguments {
  GenerateOptions options;
  Compute compute;
  bool json = false;
};

cv::Size parse_size(const std::string& text) {
  constexpr int kLeast = 16, kMost = 4096;
  std::vector<int> sides;
  for (const std::string_view piece : pieces_of(text, "xX, "))
    sides.push_back(parse_number<int>(piece).value_or(0));
  if (sides.empty() || sides.size() > 2 || std::ranges::min(sides) < kLeast ||
      std::ranges::max(sides) > kMost)
    throw UsageError("--size {} is not like 512 or 768x512, with sides from {} to {}", text, kLeast, kMost);
  return {sides.front(), sides.back()};
}

void run(const GenerateArguments& arguments, Progress& progress) {
  const GenerateOptions& options = arguments.options;
  if (trimmed(options.prompt).empty()) throw UsageError("the prompt is empty");
  stop_resumably_on_interrupt();
  const std::vector<fs::path> files = generate_images(options, *load_models(arguments.compute), progress);
  Json rows = Json::array();
  for (const fs::path& file : files) {
    if (!arguments.json) fmt::print("{}\n", file.string());
    rows.push_back({{"file", file}, {"prompt", options.prompt}, {"seed", options.seed + rows.size()}});
  }
  if (arguments.json) fmt::print("{}", pretty(rows));
}

}  // namespace

void add_generate(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<GenerateArguments>();
  GenerateOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand("generate", "Make images from a prompt");
  command.footer(
      "Example: blindspot generate \"a highway at night\" --generator http://localhost:7860 --out images");
  command.add_option("PROMPT", options.prompt, "What to make, in quotes")->required();
  command.add_option("--out", options.out, "A new folder, or one that this command has written")->required();
  command.add_option("--count", options.count, "Images to make")->check(CLI::Range(1, 1'000'000));
  command.add_option("--seed", options.seed, "Of the first image; the others count up from it");
  command.add_option_function<std::string>(
      "--size", [&options](const std::string& text) { options.size = parse_size(text); },
      "Such as 768x512 [512; or the image's, up to 1024]");
  command.add_option("--negative", options.negative, "What to avoid");
  CLI::Option* image = command.add_option("--image", options.image, "An image to edit");
  command.add_option("--mask", options.mask, "White where to paint, black where to keep")->needs(image);
  command.add_option("--strength", options.strength, "How much of the image may go [0.6; with a mask, 1]")
      ->check(CLI::Range(0.01, 1.0))
      ->needs(image);
  command.add_flag("--json", arguments->json, "Print a list of {file, prompt, seed}");
  add_compute_options(command, arguments->compute);
  add_painter_options(command, options.painter)->required();
  command.callback([arguments, &progress] { run(*arguments, progress); });
}

}  // namespace blindspot
