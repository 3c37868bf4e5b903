#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace blindspot {

/// A hash that is the same on every machine and in every release, so that it may be stored.
std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed = 0);

/// stable_hash as sixteen hexadecimal digits.
std::string digest(std::string_view bytes);

}  // namespace blindspot
