#pragma once

namespace blindspot::nn {

enum class Activation { none, relu, silu };

}  // namespace blindspot::nn
