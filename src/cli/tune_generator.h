#pragma once

#include <CLI/CLI.hpp>

#include "core/progress.h"

namespace blindspot {

/// Adds `generator` to the command `tune`.
void add_tune_generator(CLI::App& tune, Progress& progress);

}  // namespace blindspot
