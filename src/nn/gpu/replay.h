#pragma once

#include <functional>
#include <vector>

#include "nn/weights.h"

namespace blindspot::nn {

/// Tensor work that is done again and again, on inputs of a few shapes.
using Work = std::function<Tensor(const std::vector<Tensor>&)>;

/// The same work, taking its inputs from the CPU.
Work uploading(Work work, torch::Device device);

/// The same, but on a GPU its kernels are recorded once for each shape, as a
/// CUDA graph, and from then on launched together. So `work` must not read results back, upload anything, or
/// depend on values that are not in tensors.
Work replayed(Work work, torch::Device device);

}  // namespace blindspot::nn
