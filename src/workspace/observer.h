#pragma once

#include <functional>

#include "core/files.h"

namespace blindspot {

/// Told of each folder as it is opened as a workspace, from when on this process may write there.
inline std::function<void(const fs::path&)> workspace_observer;

}  // namespace blindspot
