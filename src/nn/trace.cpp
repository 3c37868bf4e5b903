#include "nn/trace.h"

#include <ATen/record_function.h>
#include <c10/util/ScopeExit.h>

namespace blindspot::nn {
namespace {

/// libtorch's callbacks are plain functions, and can carry no state.
thread_local std::vector<Call>* calls = nullptr;
thread_local int depth = 0;

std::unique_ptr<at::ObserverContext> enter(const at::RecordFunction& function) {
  const auto inputs = function.inputs();
  if (calls != nullptr && depth++ == 0)
    calls->push_back({function.name(), std::vector(inputs.begin(), inputs.end())});
  return nullptr;
}

void leave(const at::RecordFunction& function, at::ObserverContext* /*unused*/) {
  if (calls != nullptr && --depth == 0) calls->back().outputs = function.outputs();
}

}  // namespace

std::vector<Call> trace(const std::function<void()>& work) {
  std::vector<Call> seen;
  const at::CallbackHandle handle = at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave)
                                                                   .needsInputs(true)
                                                                   .needsOutputs(true)
                                                                   .scopes({at::RecordScope::FUNCTION}));
  const auto stop = c10::make_scope_exit([handle] {
    at::removeCallback(handle);
    calls = nullptr;
  });
  calls = &seen;
  work();
  return seen;
}

bool is_tracing() {
  return calls != nullptr;
}

}  // namespace blindspot::nn
