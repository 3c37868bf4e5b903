#include "cli/tuning_options.h"

#include "cli/choice.h"

namespace blindspot {

std::vector<CLI::Option*> add_shape_options(CLI::App& command, const std::string& prefix,
                                            AdapterShape& shape) {
  return {command.add_option(prefix + "rank", shape.rank, "LoRA's rank")->check(CLI::Range(1, 1024)),
          command.add_option(prefix + "alpha", shape.alpha, "LoRA's alpha")->check(CLI::PositiveNumber),
          command.add_option(prefix + "layers", shape.layers, "How many of the last layers to tune")
              ->check(CLI::Range(1, 1024)),
          add_list(command, prefix + "projections", shape.projections, "Which matrices of a layer to tune")};
}

std::vector<CLI::Option*> add_schedule_options(CLI::App& command, const std::string& prefix,
                                               TuneOptions& options) {
  return {command.add_option(prefix + "epochs", options.epochs, "Passes over the examples")
              ->check(CLI::Range(1, 100000)),
          command.add_option(prefix + "batch", options.batch, "In a step: by default 8 pairs or 4 captions")
              ->check(CLI::Range(1, 4096)),
          command
              .add_option(prefix + "learning-rate", options.learning_rate,
                          "Falls to zero from here: by default 0.001, or 0.004 to warm up")
              ->check(CLI::PositiveNumber),
          command
              .add_option(prefix + "beta", options.beta,
                          "Higher stays closer to the start: by default 1, or 2.5 for the learnable reward")
              ->check(CLI::PositiveNumber)};
}

}  // namespace blindspot
