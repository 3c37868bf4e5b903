#pragma once

namespace blindspot::nn {

/// Gradients pass through the first three alone.
enum class Activation { none, relu, silu, gelu, gelu_tanh, quick_gelu };

}  // namespace blindspot::nn
