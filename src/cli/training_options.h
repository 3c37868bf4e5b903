#pragma once

#include <CLI/CLI.hpp>

#include "pipeline/recipe.h"

namespace blindspot {

/// The options that `train` and `grow` share.
void add_training_options(CLI::App& command, RecipeOptions& options);

/// Makes Ctrl-C end the program at once, saying that the same command goes on. Stored work is always whole.
void stop_resumably_on_interrupt();

}  // namespace blindspot
