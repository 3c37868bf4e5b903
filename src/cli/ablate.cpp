#include "pipeline/outpaint/ablate.h"

#include "cli/choice.h"
#include "cli/commands.h"
#include "cli/outpaint_options.h"
#include "cli/training_options.h"

namespace blindspot {

void add_ablate(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<DataArguments<AblateOptions>>();
  AblateOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand("ablate", "Measure what outpainting adds, beside mosaic and mixup");
  command.footer("Example: blindspot ablate data.yaml --out grid --count 1000 --seeds 0,1,2");
  arguments->add_to(command, kPhotosHelp);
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
