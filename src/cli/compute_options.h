#pragma once

#include <CLI/CLI.hpp>

#include "roles/load_models.h"

namespace blindspot {

/// Adds --device and --threads.
void add_compute_options(CLI::App& command, Compute& compute);

}  // namespace blindspot
