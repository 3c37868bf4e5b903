#pragma once

#include <ATen/core/ivalue.h>

#include <functional>
#include <string>
#include <vector>

namespace blindspot::nn {

/// One use of an operator of libtorch, with every argument of its schema. Its tensors are kept alive, so
/// each has an address of its own.
struct Call {
  std::string name;  ///< Such as "aten::conv2d".
  std::vector<c10::IValue> inputs;
  std::vector<c10::IValue> outputs;
};

/// The operators that `work` calls on this thread, in order, without those that they call in turn.
std::vector<Call> trace(const std::function<void()>& work);

/// Whether this thread is within `trace`. A trace cannot see our own kernels, so layers that are made and run
/// meanwhile must do without them.
bool is_tracing();

}  // namespace blindspot::nn
