#pragma once

#include "pipeline/options.h"
#include "roles/candidate.h"

namespace blindspot {

/// Keeps `count` of the scored candidates that passed the gates, and passes over the rest. Each weakness
/// keeps the same share of its own, so that no way of ranking changes the mix that validation asked for.
void select(std::span<Candidate> candidates, std::size_t count, Selection selection);

}  // namespace blindspot
