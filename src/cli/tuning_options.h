#pragma once

#include <CLI/CLI.hpp>

#include "roles/rephraser.h"

namespace blindspot {

/// --rank, --alpha, --layers and --projections, with `prefix` in place of the dashes.
std::vector<CLI::Option*> add_shape_options(CLI::App& command, const std::string& prefix,
                                            AdapterShape& shape);

/// --epochs, --batch, --learning-rate and --beta, likewise.
std::vector<CLI::Option*> add_schedule_options(CLI::App& command, const std::string& prefix,
                                               TuneOptions& options);

}  // namespace blindspot
