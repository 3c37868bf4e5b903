#pragma once

#include <string>

#include "nn/layers/conv.h"

// The layers of transformers. They work on the last dimension, and take their tensors under PyTorch's names.

namespace blindspot::nn {

/// x · weightᵀ + bias
Layer linear(const Scope& scope, std::int64_t in, std::int64_t out, bool biased = true);

/// The same with a bias, and then an activation if one is named. Where it does not learn, it must not follow
/// a layer that does, and is faster for that on the CPU.
Layer fast_linear(const Scope& scope, std::int64_t in, std::int64_t out, const std::string& activation = "");

Layer layer_norm(const Scope& scope, std::int64_t width, double epsilon);

/// An activation by its name in Hugging Face's configurations, such as "gelu". It may overwrite its input.
Layer nonlinearity(const std::string& name);

}  // namespace blindspot::nn
