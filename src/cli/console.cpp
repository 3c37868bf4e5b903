#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/duration.h"

namespace blindspot {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";

Console::Console() : terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::advance(std::string_view task, std::size_t done, std::size_t total) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (task != task_ || done <= first_done_) {
    task_ = task;
    first_done_ = done;
    started_ = now;
    next_draw_ = now + (terminal_ ? 1s : 5s);
  }
  if (done >= total) {
    if (terminal_) fmt::print(stderr, "{}", kEraseLine);
    task_.clear();
    return;
  }
  if (now < next_draw_) return;

  next_draw_ = now + (terminal_ ? 200ms : 30s);
  const double left =
      std::chrono::duration<double>(now - started_).count() * (total - done) / (done - first_done_);
  const std::string figures = fmt::format("{}/{}, {} left", done, total, format_duration(left));
  if (terminal_) {
    constexpr std::size_t kBar = 20;
    fmt::print(stderr, "{}{} [{:<{}}] {}", kEraseLine, task, std::string(kBar * done / total, '='), kBar,
               figures);
  } else {
    fmt::print(stderr, "{}: {}\n", task, figures);
  }
}

void Console::say(std::string_view message) {
  print_line("", message);
}

void Console::warn(std::string_view message) {
  print_line("warning: ", message);
}

void Console::fail(std::string_view message) {
  print_line("error: ", message);
}

void Console::print_line(std::string_view prefix, std::string_view message) {
  // Names from a dataset must not move the cursor or start a line of their own.
  std::string text(message);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  const std::scoped_lock lock(mutex_);
  fmt::print(stderr, "{}{}{}\n", terminal_ ? kEraseLine : "", prefix, text);
}

}  // namespace blindspot
