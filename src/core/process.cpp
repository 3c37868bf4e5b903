#include "core/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <regex>

#include "core/error.h"

namespace blindspot {

std::vector<std::string> split_command(std::string_view line) {
  std::vector<std::string> words;
  bool within = false;
  const auto word = [&]() -> std::string& {
    return std::exchange(within, true) ? words.back() : words.emplace_back();
  };
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i], next = i + 1 < line.size() ? line[i + 1] : '\0';
    if (c == '\\' && next != 0 && (quote == 0 || (quote == '"' && std::strchr("\"\\", next) != nullptr))) {
      if (line[++i] != '\n') word() += next;
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote == 0 ? c : '\0';
      word();
    } else if (quote == 0 && std::strchr(" \t\r\n", c) != nullptr) {
      within = false;
    } else if (quote == 0 && std::strchr("|&;<>`$", c) != nullptr) {
      throw UsageError("the command runs without a shell, so {} means nothing; quote it, or use a script", c);
    } else {
      word() += c;
    }
  }
  if (quote != 0) throw UsageError("the command has a {} that is never closed", quote);
  if (words.empty()) throw UsageError("the command is empty");
  return words;
}

std::string run_program(std::vector<std::string> words, const fs::path& log) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  write_file(log, "");
  // The child reports through this why it could not start. Starting closes it.
  std::array<int, 2> pipe{};
  const pid_t child = pipe2(pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw Error("cannot start {}: {}", words[0], std::strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open(log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    execvp(arguments[0], arguments.data());
    const int cause = errno;
    _exit(write(pipe[1], &cause, sizeof cause) > 0 ? 127 : 126);
  }

  int cause = 0, status = 0;
  close(pipe[1]);
  const bool started = TEMP_FAILURE_RETRY(read(pipe[0], &cause, sizeof cause)) == 0;
  close(pipe[0]);
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (!started) throw Error("cannot start {}: {}", words[0], std::strerror(cause));
  if (WIFSIGNALED(status))
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("ended with status {}", WEXITSTATUS(status));
}

std::vector<std::string> last_lines(const fs::path& log, std::size_t count) {
  constexpr std::uintmax_t kTailBytes = 64 << 10;
  constexpr std::size_t kLongest = 400;
  const std::regex escape("\x1b\\[[0-9;?]*[A-Za-z]");
  std::ifstream file(log);
  file.seekg(fs::file_size(log) - std::min(kTailBytes, fs::file_size(log)));
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    line.erase(line.find_last_not_of(" \r") + 1);
    // A progress bar draws itself again after each carriage return.
    line = std::regex_replace(line.substr(line.rfind('\r') + 1, kLongest), escape, "");
    if (!line.empty()) lines.push_back(line);
  }
  lines.erase(lines.begin(), lines.end() - std::min(count, lines.size()));
  return lines;
}

}  // namespace blindspot
