#include "models/diffusion/pacing.h"

#include <c10/util/Exception.h>

#include "core/duration.h"
#include "core/error.h"

namespace blindspot {

void within_memory(int& batch, Progress& progress, const std::function<void()>& work) {
  while (true) {
    try {
      work();
      return;
    } catch (const c10::OutOfMemoryError&) {
      if (batch == 1)
        throw Error(
            "the GPU's memory is too small for this model, even one image at a time; use a smaller one");
      batch /= 2;
      progress.say(fmt::format("Out of GPU memory: going on with {} at a time.", batch));
    }
  }
}

void Forecast::advance(std::size_t done, Clock::time_point now) {
  constexpr double kTrialSeconds = 3, kLongSeconds = 3600;
  progress_.advance(task_, done, total_);
  if (!started_) {
    started_ = now;
    first_done_ = done;
  }
  const double seconds = std::chrono::duration<double>(now - *started_).count();
  if (judged_ || seconds < kTrialSeconds || done <= first_done_) return;
  judged_ = true;
  const double left = seconds * (total_ - done) / (done - first_done_);
  if (left > kLongSeconds) progress_.warn(fmt::format("{} will take about {}", task_, format_duration(left)));
}

}  // namespace blindspot
