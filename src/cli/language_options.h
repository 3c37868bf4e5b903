#pragma once

#include <CLI/CLI.hpp>

#include "pipeline/options.h"

namespace blindspot {

/// Who writes the prompts, and which writers are compared.
void add_strategy_options(CLI::App& command, GrowOptions& options);

/// The models and the reward of `--strategy automatic`.
void add_language_options(CLI::App& command, GrowOptions& options);

}  // namespace blindspot
