#pragma once

#include "pipeline/prompts.h"
#include "pipeline/run.h"
#include "roles/candidate.h"
#include "roles/gate.h"

namespace blindspot {

/// Makes and gates the image of each order, or finds it made. Those that pass are left pending.
std::vector<Candidate> generate(const Run& run, std::span<const Order> orders, const Generator& generator,
                                const Gate& gate, int round);

}  // namespace blindspot
