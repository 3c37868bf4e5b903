#include "core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <mutex>

namespace blindspot {

void limit_threads(int count) {
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, count);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  tbb::parallel_for(std::size_t{0}, count, work);
}

void parallel_for(std::size_t count, Progress& progress, std::string_view task,
                  const std::function<void(std::size_t)>& work) {
  std::mutex counting;
  std::size_t done = 0;
  parallel_for(count, [&](std::size_t index) {
    work(index);
    const std::scoped_lock lock(counting);
    progress.advance(task, ++done, count);
  });
}

}  // namespace blindspot
