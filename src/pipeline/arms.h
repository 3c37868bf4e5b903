#pragma once

#include "pipeline/setting.h"
#include "pipeline/train.h"
#include "roles/candidate.h"

namespace blindspot {

inline constexpr const char* kGrown = "grown";
inline constexpr const char* kRealOnly = "real_only";

/// What an arm may draw on in a round.
struct Supplies {
  const Setting& setting;
  std::span<const Sample> real;
  std::span<const Candidate> candidates;  ///< Of its strategy, in this round and the earlier ones.
  const Trained& grown;                   ///< The latest detector of `grown`: for a later arm, this round's.
};

/// One way of going on from the baseline. All share the seed and the number of steps.
struct Course {
  std::string arm;
  std::optional<Strategy> strategy;  ///< Whose synthetic images it is offered, if any.
  std::function<std::vector<Sample>(const Supplies&)> samples;
  std::function<void(Recipe&)> adjust{};  ///< What it changes in the run's recipe, if anything.
};

/// The arms of a run, in the order that they are trained and shown.
std::vector<Course> courses(const GrowOptions& options);

/// How often `mix` lists each real image.
long real_copies(std::size_t real, std::size_t synthetic);

/// The kept candidates, and each real image so many times that real ones are about half of the whole.
/// Further copies get names of their own.
std::vector<Sample> mix(std::span<const Sample> real, std::span<const Candidate> candidates);

/// Repeat-factor sampling (Gupta et al., arXiv:1908.03195): an image counts √(t/f) times, where f is the
/// share of images that show its rarest class. Here t is the share of the commonest class.
std::vector<Sample> repeat_rare_classes(std::span<const Sample> real, std::size_t class_count,
                                        std::uint64_t seed);

}  // namespace blindspot
