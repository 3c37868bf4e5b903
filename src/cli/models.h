#pragma once

#include <CLI/CLI.hpp>
#include <memory>

#include "roles/models.h"

namespace blindspot {

/// Adds --device and --threads.
void add_compute_options(CLI::App& command, Compute& compute);

/// Loads libtorch and the models, which takes a good part of a second.
std::unique_ptr<Models> load_models(const Compute& compute);

}  // namespace blindspot
