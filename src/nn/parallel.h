#pragma once

#include <ATen/Parallel.h>

namespace blindspot::nn {

/// Calls `work` for each index below `count`, on libtorch's threads. Operators start none of their own there.
template <typename Work>
void for_each_index(std::int64_t count, const Work& work) {
  at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) work(i);
  });
}

}  // namespace blindspot::nn
