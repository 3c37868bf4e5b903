#include "roles/candidate.h"

#include <array>

namespace blindspot {

const char* to_string(Verdict verdict) {
  constexpr std::array kNames{"pending", "rejected", "passed over", "kept"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

}  // namespace blindspot
