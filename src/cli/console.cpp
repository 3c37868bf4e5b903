#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "core/duration.h"
#include "core/printable.h"

namespace blindspot {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr std::string_view kRed = "\x1b[1;31m", kYellow = "\x1b[1;33m", kPlain = "\x1b[0m";

namespace {

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Console::Console()
    : terminal_(isatty(STDERR_FILENO) != 0 && setting("TERM") != "dumb"),
      coloured_(terminal_ && setting("NO_COLOR").empty()) {}

void Console::advance(std::string_view task, std::size_t done, std::size_t total) {
  if (rank_ > 0) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (task != task_ || done <= first_done_) {
    task_ = task;
    first_done_ = done;
    started_ = now;
    next_draw_ = now + (terminal_ ? 1s : 5s);
  }
  std::optional<double> left;
  if (done > first_done_)
    left = std::chrono::duration<double>(now - started_).count() * (total - done) / (done - first_done_);
  journal.advance(task, done, total, left);
  if (done >= total) {
    if (terminal_) fmt::print(stderr, "{}", kEraseLine);
    task_.clear();
    return;
  }
  if (now < next_draw_) return;

  next_draw_ = now + (terminal_ ? 200ms : 30s);
  const std::string figures = fmt::format("{}/{}, {} left", done, total, format_duration(*left));
  if (terminal_) {
    constexpr std::size_t kBar = 20;
    fmt::print(stderr, "{}{} [{:<{}}] {}", kEraseLine, task, std::string(kBar * done / total, '='), kBar,
               figures);
  } else {
    fmt::print(stderr, "{}: {}\n", task, figures);
  }
}

void Console::say(std::string_view message) {
  if (rank_ == 0) print_line("", "", message);
}

void Console::warn(std::string_view message) {
  if (rank_ == 0) print_line("warning: ", kYellow, message);
}

void Console::fail(std::string_view message) {
  if (rank_ == 0) return print_line("error: ", kRed, message);
  // Most failures are every rank's. Then the leader reports it, and ends the job, first.
  std::this_thread::sleep_for(2s);
  print_line(fmt::format("error on rank {}: ", rank_), kRed, message);
}

void Console::follow(int rank) {
  rank_ = rank;
  std::freopen("/dev/null", "w", stdout);
}

void Console::print_line(std::string_view prefix, std::string_view colour, std::string_view message) {
  const std::string text = printable(std::string(message));
  const std::scoped_lock lock(mutex_);
  fmt::print(stderr, "{}{}{}\n", terminal_ ? kEraseLine : "",
             coloured_ && !colour.empty() ? fmt::format("{}{}{}", colour, prefix, kPlain) : prefix, text);
  colour == kRed ? journal.fail(text) : journal.say(std::string(prefix) + text);
}

}  // namespace blindspot
