#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>

namespace blindspot {

/// Gives every command --config, and --preset if any preset has values for it. The command line overrules the
/// config, and that the preset. Before a command runs, `resolved` gets it, with the text of a config that
/// would set its options as they then are. Call this after all commands have been added.
void add_config_options(CLI::App& app,
                        const std::function<void(const CLI::App&, const std::string&)>& resolved);

/// The text of each preset, by its name.
const std::map<std::string, std::string_view>& presets();

/// The commands that can be run, by their names, such as "grow" and "tune rephraser".
std::map<std::string, CLI::App*> commands_of(CLI::App& app);

}  // namespace blindspot
