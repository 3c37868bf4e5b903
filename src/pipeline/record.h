#pragma once

#include "roles/candidate.h"
#include "roles/gate.h"
#include "workspace/workspace.h"

namespace blindspot {

/// Writes a made image to `file`, and returns its labels and verdict as an item to store.
Json write_record(const Generated& made, const Judgement& judgement, const fs::path& file);

/// That item as a candidate, pending if it passed the gates. What it was made from is left to the caller.
Candidate read_record(const Json& item, const ItemKey& key, const fs::path& file);

}  // namespace blindspot
