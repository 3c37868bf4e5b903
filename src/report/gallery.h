#pragma once

#include "report/page.h"
#include "roles/candidate.h"

namespace blindspot {

/// How many candidates a page shows.
inline constexpr std::size_t kGalleryCards = 120;

/// The candidates in the order in which they are shown. It takes turns among the verdicts and weaknesses, so
/// that rare ones come early too.
std::vector<const Candidate*> gallery_order(std::span<const Candidate> candidates);

/// Each candidate beside its source among `training`. Those whose image is not on disk are passed over.
Block gallery(const std::string& note, std::span<const Candidate> candidates,
              std::span<const Sample> training, const std::vector<std::string>& classes, bool for_review);

/// A few sources, each beside what every strategy made of it. Null for fewer than two strategies.
Block strategy_gallery(const std::map<std::string, std::span<const Candidate>>& strategies,
                       std::span<const Sample> training, const std::vector<std::string>& classes);

}  // namespace blindspot
