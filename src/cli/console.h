#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "cli/journal.h"
#include "core/progress.h"

namespace blindspot {

/// Progress on standard error: a line that redraws itself on a terminal, and now and then a plain one
/// elsewhere. A task that ends within a second shows nothing.
class Console : public Progress {
 public:
  Console();

  void advance(std::string_view task, std::size_t done, std::size_t total) override;
  void say(std::string_view message) override;
  void warn(std::string_view message) override;
  void fail(std::string_view message);
  /// For a rank that does not lead: nothing is shown but a failure of its own.
  void follow(int rank);

  Journal journal;  ///< Gets all that is shown.

 private:
  using Clock = std::chrono::steady_clock;

  void print_line(std::string_view prefix, std::string_view colour, std::string_view message);

  std::mutex mutex_;
  bool terminal_;
  bool coloured_;
  int rank_ = 0;
  std::string task_;
  std::size_t first_done_ = 0;
  Clock::time_point started_;
  Clock::time_point next_draw_;
};

}  // namespace blindspot
