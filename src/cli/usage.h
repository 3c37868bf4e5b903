#pragma once

#include <CLI/CLI.hpp>

namespace blindspot {

/// "did you mean X?" if a known word is near, or else "see --help".
std::string suggestion(const std::string& word, const std::vector<std::string>& known);

/// What went wrong with the arguments, in a line. A word that was not understood comes first, since it is
/// often why a required one seems to be missing, and with it the nearest known word.
std::string explain(const CLI::App& app, const CLI::ParseError& error);

}  // namespace blindspot
