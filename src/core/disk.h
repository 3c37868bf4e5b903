#pragma once

#include "core/files.h"

// write_file returns once its file would survive a power cut. That is too slow for a hundred thousand files,
// which go into a folder that nobody reads until it is whole.
namespace blindspot {

/// Writes a file in such a folder, making any folders above it. A failure may leave a part of it.
void write_staged_file(const fs::path& path, std::string_view bytes);

/// Waits until a file, or all that is under a folder, would survive a power cut.
void flush_to_disk(const fs::path& file_or_folder);

/// Removes from a folder, at any depth, what write_file had begun when its process was killed.
void remove_unfinished_files(const fs::path& folder);

}  // namespace blindspot
