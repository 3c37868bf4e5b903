#pragma once

#include <CLI/CLI.hpp>

#include "pipeline/outpaint/options.h"

namespace blindspot {

/// The options that `gate`, `outpaint` and `ablate` share.
void add_gate_options(CLI::App& command, GateOptions& options);

/// Those of `outpaint` and `ablate`, but for what is written.
void add_outpaint_options(CLI::App& command, OutpaintOptions& options);

}  // namespace blindspot
