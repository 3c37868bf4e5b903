#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "core/progress.h"

namespace blindspot {

/// Caps the threads of every later parallel_for. Call it once, before any.
void limit_threads(int count);

/// Calls `work` for each index below `count`, on all threads. Rethrows the first exception.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same, reporting each finished index as a unit of `task`.
void parallel_for(std::size_t count, Progress& progress, std::string_view task,
                  const std::function<void(std::size_t)>& work);

}  // namespace blindspot
