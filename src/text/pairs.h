#pragma once

#include <span>
#include <vector>

#include "core/files.h"
#include "roles/rephraser.h"

namespace blindspot {

/// Reads JSON Lines with TRL's `prompt`, `chosen` and `rejected`, as chats of one exchange or as plain
/// strings, and our optional `condition`.
std::vector<PreferencePair> read_pairs(const fs::path& file);

/// Writes TRL's conversational form.
void write_pairs(const fs::path& file, std::span<const PreferencePair> pairs);

}  // namespace blindspot
