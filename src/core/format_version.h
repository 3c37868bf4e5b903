#pragma once

#include <string_view>

#include "core/error.h"

namespace blindspot {

/// Refuses what a later release has written. `what` names it for the message.
inline void require_known_format(std::string_view what, std::int64_t format, int newest) {
  if (format > newest) throw Error("{} has format {}, and this release reads up to {}", what, format, newest);
}

}  // namespace blindspot
