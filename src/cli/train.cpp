#include "pipeline/train.h"

#include "cli/commands.h"
#include "cli/compute_options.h"
#include "cli/training_options.h"
#include "dataset/io.h"

namespace blindspot {

void add_train(CLI::App& app, Progress& progress) {
  struct Arguments {
    fs::path data;
    TrainOptions options;
    Compute compute;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  TrainOptions& options = arguments->options;

  CLI::App& command = *app.add_subcommand("train", "Train a detector");
  command.footer("Example: blindspot train data.yaml --out run --epochs 50");
  command.add_option("DATA", arguments->data, "A dataset's folder, data.yaml or COCO file")->required();
  command.add_option("--out", options.out, "A new folder, or that of a run to go on with")->required();
  command
      .add_option("--epochs", options.epochs, "Passes over the training images [30, or more if they are few]")
      ->check(CLI::Range(1, 10'000));
  command.add_option("--patience", options.patience, "Stop after this many validations without a gain")
      ->check(CLI::PositiveNumber);
  command.add_option("--seed", options.seed, "Seed of every random choice");
  command.add_flag("--json", arguments->json, "Print JSON");
  add_compute_options(command, arguments->compute);
  add_training_options(command, options.training);

  command.callback([arguments, &progress] {
    Workspace::check(arguments->options.out);
    Dataset dataset = read_dataset(arguments->data, progress);
    stop_resumably_on_interrupt();
    const auto [id, file, summary, classes] =
        train(std::move(dataset), arguments->options, *load_models(arguments->compute), progress);
    if (arguments->json) {
      fmt::print("{}", pretty({{"detector", file}, {"steps", summary.steps}, {"val_AP", summary.val_ap}}));
    } else {
      fmt::print("{}: {:.1f} AP on validation, after {} steps\n", file.string(), 100 * summary.val_ap,
                 summary.steps);
    }
  });
}

}  // namespace blindspot
