#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "core/progress.h"

namespace blindspot {

/// Calls `work` until it does not run out of GPU memory, halving `batch` each time that it does. Running out
/// with a batch of one is an Error.
void within_memory(int& batch, Progress& progress, const std::function<void()>& work);

/// Reports the progress of a task, and says at its start if it will take hours or days.
class Forecast {
 public:
  using Clock = std::chrono::steady_clock;

  Forecast(std::string task, std::size_t total, Progress& progress)
      : task_(std::move(task)), total_(total), progress_(progress) {}

  /// The pace is that from the first call, which loading and warming up precede, to one some seconds later.
  void advance(std::size_t done, Clock::time_point now = Clock::now());

 private:
  std::string task_;
  std::size_t total_;
  Progress& progress_;
  std::optional<Clock::time_point> started_;
  std::size_t first_done_ = 0;
  bool judged_ = false;
};

}  // namespace blindspot
