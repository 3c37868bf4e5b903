#pragma once

#include "pipeline/options.h"
#include "roles/candidate.h"

namespace blindspot {

/// What an image is worth to the rephraser that asked for it. Nothing, if a gate rejected it or it has no
/// object: the loss on such an image says nothing of how hard objects are to find.
std::optional<double> reward_of(const Candidate& candidate, Reward reward);

/// A rewrite, and what its image was worth.
struct Attempt {
  std::string words;
  std::optional<double> reward;
};

/// The best of a request's attempts against the worst, if they differ in their words, and by a margin in
/// their reward.
std::optional<PreferencePair> pair_from(const RewriteRequest& request, std::span<const Attempt> attempts);

}  // namespace blindspot
