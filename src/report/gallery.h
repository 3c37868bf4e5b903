#pragma once

#include "report/page.h"
#include "roles/candidate.h"

namespace blindspot {

/// An even selection of the candidates, of bounded size, each beside its source among `training`. Candidates
/// whose image is not on disk are passed over.
Block gallery(std::span<const Candidate> candidates, std::span<const Sample> training,
              const std::vector<std::string>& classes);

}  // namespace blindspot
