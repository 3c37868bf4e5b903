#pragma once

#include <algorithm>

#include "core/files.h"

namespace blindspot {

/// Whether `path` is `folder` or lies under it, going by their spelling alone.
inline bool is_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace blindspot
