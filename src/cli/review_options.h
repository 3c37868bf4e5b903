#pragma once

#include <CLI/CLI.hpp>

#include "pipeline/options.h"

namespace blindspot {

/// Adds --reject, --embedder and --transfer.
void add_review_options(CLI::App& command, GrowOptions& options);

}  // namespace blindspot
