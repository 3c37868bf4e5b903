#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace blindspot {

namespace fs = std::filesystem;

inline constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{4} << 30;

/// The file that marks a folder as the workspace of a run.
inline constexpr std::string_view kLedgerName = "blindspot.sqlite";

/// The bytes of a regular file. Refuses one over `max_bytes` before reading it.
std::string read_file(const fs::path& path, std::uintmax_t max_bytes = kMaxFileBytes);

/// Writes a file whole or not at all, making its folder if need be.
void write_file(const fs::path& path, std::string_view bytes);

/// Throws if `folder` exists and holds anything.
void require_empty_folder(const fs::path& folder);

/// The same, and then makes it, for a command's output.
void make_empty_folder(const fs::path& folder);

}  // namespace blindspot
