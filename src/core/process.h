#pragma once

#include <string>
#include <vector>

#include "core/files.h"

namespace blindspot {

/// A command line's words, quoted and escaped as for a shell. Nothing is expanded, and what only a shell
/// could do, such as `&&` or `>`, is refused.
std::vector<std::string> split_command(std::string_view line);

/// Runs a program from PATH, with no shell and no input, and writes all that it prints to `log`. It is sent
/// SIGTERM if this process ends first. Returns how it failed, as in "ended with status 3"; or nothing.
std::string run_program(std::vector<std::string> words, const fs::path& log);

/// The last lines of a log that are not blank, as a terminal would have left them.
std::vector<std::string> last_lines(const fs::path& log, std::size_t count);

}  // namespace blindspot
