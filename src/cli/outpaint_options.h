#pragma once

#include <CLI/CLI.hpp>

#include "cli/compute_options.h"
#include "pipeline/outpaint/options.h"

namespace blindspot {

inline constexpr const char* kPhotosHelp = "A dataset, or a folder with a folder of photos for each class";
inline constexpr const char* kOutHelp = "A new folder, or that of a run to go on with";

/// What `gate`, `outpaint` and `ablate` all take, beside their own options.
template <typename Options>
struct DataArguments {
  fs::path data;
  Options options;
  Compute compute;
  bool json = false;

  void add_to(CLI::App& command, const char* data_help) {
    command.add_option("DATA", data, data_help)->required();
    command.add_flag("--json", json, "Print JSON");
    add_compute_options(command, compute);
  }
};

/// The options that `gate`, `outpaint` and `ablate` share.
void add_gate_options(CLI::App& command, GateOptions& options);

/// Those of `outpaint` and `ablate`, but for what is written.
void add_outpaint_options(CLI::App& command, OutpaintOptions& options);

}  // namespace blindspot
