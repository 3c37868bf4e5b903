#pragma once

#include <CLI/CLI.hpp>

#include "pipeline/painting_options.h"

namespace blindspot {

/// Adds --generator, which it returns, and how that model is run. `Models::painter` opens what they name, be
/// it a model or a server.
CLI::Option* add_painter_options(CLI::App& command, PainterOptions& options);

/// Adds --labeller, which it returns, and --class-map.
CLI::Option* add_labeller_options(CLI::App& command, LabellerOptions& options);

/// Adds both, and how `grow` has its candidates painted.
void add_painting_options(CLI::App& command, PaintingOptions& options);

}  // namespace blindspot
