#pragma once

#include <CLI/CLI.hpp>

#include "core/progress.h"

namespace blindspot {

// Each adds one subcommand, which runs while the arguments are parsed. Results go to standard output.
void add_grow(CLI::App& app, Progress& progress);
void add_demo(CLI::App& app, Progress& progress);
void add_outpaint(CLI::App& app, Progress& progress);
void add_gate(CLI::App& app, Progress& progress);
void add_ablate(CLI::App& app, Progress& progress);
void add_train(CLI::App& app, Progress& progress);
void add_predict(CLI::App& app, Progress& progress);
void add_export(CLI::App& app, Progress& progress);
void add_check(CLI::App& app, Progress& progress);
void add_convert(CLI::App& app, Progress& progress);
void add_eval(CLI::App& app, Progress& progress);
void add_report(CLI::App& app, Progress& progress);
void add_generate(CLI::App& app, Progress& progress);
void add_label(CLI::App& app, Progress& progress);
void add_caption(CLI::App& app, Progress& progress);
void add_rephrase(CLI::App& app, Progress& progress);
void add_tune(CLI::App& app, Progress& progress);
void add_status(CLI::App& app, Progress& progress);
void add_completion(CLI::App& app, Progress& progress);

}  // namespace blindspot
