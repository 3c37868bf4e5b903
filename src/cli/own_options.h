#pragma once

#include <CLI/CLI.hpp>

#include "pipeline/own_options.h"

namespace blindspot {

/// Adds --detector and --trainer. Call it after the options of our own training, which --trainer excludes.
void add_own_options(CLI::App& command, OwnOptions& options);

}  // namespace blindspot
