#pragma once

#include "pipeline/makers.h"
#include "pipeline/rephrase.h"

namespace blindspot {

/// What a round of tuning did to the rephraser.
struct Lesson {
  std::size_t pairs = 0;
  /// Mean edge-ness, before and after, of the same orders: captions that gave no pair, under the same main
  /// conditions and seeds. Images that the gate rejects are left out.
  double untuned = 0;
  double tuned = 0;
  double valid = 0;     ///< The share of rewrites that were.
  double distinct = 0;  ///< The share of the round's prompts that differ from each other.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lesson, pairs, untuned, tuned, valid, distinct)

/// Of each `group` candidates in a row, the hardest against the easiest that passed the gates, if they differ
/// in their words and by a margin in their edge-ness.
std::vector<PreferencePair> make_pairs(std::span<const RewriteRequest> requests,
                                       std::span<const Candidate> candidates, std::size_t group);

/// ATES's loop: a language model rewrites the prompts, and learns from the detector's loss which are hard.
class Teacher {
 public:
  Teacher(const Run& run, const Makers& makers, const std::vector<std::string>& classes,
          const GrowOptions& options);

  /// Tunes the model on `practice`, whose sources `scorer` must not have trained on, and then has it reword
  /// `orders`.
  Lesson teach(std::span<const Order> practice, const Trained& scorer, std::vector<Order>& orders);

 private:
  std::vector<Candidate> try_out(std::span<const Order> orders, const Trained& scorer) const;

  const Run& run_;
  const Makers& makers_;
  StoredRephraser rephraser_;
  bool warm_ = false;
};

}  // namespace blindspot
