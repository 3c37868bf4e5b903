#pragma once

#include <functional>
#include <vector>

#include "nn/weights.h"

namespace blindspot::nn {

using Block = std::function<std::vector<Tensor>(const std::vector<Tensor>&)>;

/// A block that keeps only its inputs for the backward pass, and runs again then. A step takes a third
/// longer, and the memory of one block's activations instead of all. Gradients reach its inputs and the
/// parameters that it holds.
Block recomputed(Block block);

}  // namespace blindspot::nn
