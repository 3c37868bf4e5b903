#pragma once

#include "pipeline/outpaint/options.h"
#include "pipeline/run.h"
#include "roles/candidate.h"

namespace blindspot {

/// Scores each candidate by the cosine between its `expected` caption, found under its id, and what
/// each captioner says ("agreement_0_1" for the first), and between captioners ("agreement_1_2"). Returns the
/// mean of each score.
std::map<std::string, double> score_agreement(const Run& run, std::span<Candidate* const> candidates,
                                              const std::map<std::string, std::string>& expected,
                                              const OutpaintOptions& options);

}  // namespace blindspot
