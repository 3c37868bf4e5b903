#pragma once

#include <span>

#include "models/onnx/graph.h"
#include "nn/trace.h"

namespace blindspot::onnx {

/// The value in a graph that stands for each tensor of a trace.
using Values = std::map<const c10::TensorImpl*, Value>;

/// Adds a node or a few for each call that depends on `values`, and its results to those. Any other tensor is
/// a constant. The nodes suit images of any size, so `reshape`, whose lengths would be frozen, is refused,
/// like any operator that no detector uses.
void translate(std::span<const nn::Call> calls, Graph& graph, Values& values);

}  // namespace blindspot::onnx
