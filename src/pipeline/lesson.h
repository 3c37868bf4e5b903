#pragma once

#include "core/json.h"
#include "pipeline/options.h"
#include "roles/candidate.h"

namespace blindspot {

/// The share of rewrites that have a word, before tuning and after.
struct WordShift {
  std::string word;
  double untuned = 0;
  double tuned = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WordShift, word, untuned, tuned)

/// What a round of tuning did to the rephraser.
struct Lesson {
  std::size_t pairs = 0;
  /// The mean reward, before and after, of the same orders: captions that gave no pair, under the same aims
  /// and seeds. An image without a reward counts as 0, so ruining images is no way to raise the mean.
  double untuned = 0;
  double tuned = 0;
  std::size_t compared = 0;  ///< How many orders those were.
  double valid = 0;          ///< The share of the tuned model's rewrites that were.
  std::vector<WordShift> words;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lesson, pairs, untuned, tuned, compared, valid, words)

/// The means of a lesson, from the images of the same orders.
Lesson compare(std::span<const Candidate> untuned, std::span<const Candidate> tuned, Reward reward);

/// The words whose shares moved most, from the greatest rise to the greatest fall.
std::vector<WordShift> shifted_words(const Rewrites& untuned, const Rewrites& tuned);

}  // namespace blindspot
