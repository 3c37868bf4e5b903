#pragma once

#include "pipeline/options.h"
#include "roles/candidate.h"

namespace blindspot {

/// The ways of going on from the baseline. They share the recipe, the seed and the number of steps.
enum class ArmKind {
  real_only,
  grown,
  jitter,         ///< Real images, half of them with heavy photometric jitter.
  repeat_factor,  ///< Real images, those with rare classes more often.
  unranked,       ///< As grown, with candidates kept by lot.
};

const char* to_string(ArmKind arm);

std::vector<ArmKind> continuing_arms(Controls controls);

/// The kept candidates, and each real image so many times that real ones are about half of the whole.
/// Further copies get names of their own.
std::vector<Sample> mix(std::span<const Sample> real, std::span<const Candidate> candidates);

/// Repeat-factor sampling (Gupta et al., arXiv:1908.03195): an image counts √(t/f) times, where f is the
/// share of images that show its rarest class. Here t is the share of the commonest class.
std::vector<Sample> repeat_rare_classes(std::span<const Sample> real, std::size_t class_count,
                                        std::uint64_t seed);

}  // namespace blindspot
