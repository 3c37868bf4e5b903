#pragma once

#include "pipeline/captions.h"
#include "pipeline/generate.h"
#include "pipeline/lesson.h"
#include "pipeline/rephrase.h"
#include "pipeline/train.h"

namespace blindspot {

/// `order` in the words of a rewrite. Whatever it asked for and the rewrite leaves out is asked for in a
/// second sentence, so that no rephraser changes what the images were aimed at.
Order reworded(Order order, const std::string& rewrite, const std::vector<std::string>& classes);

/// ATES's loop: a language model rewrites the prompts, and learns from the detector which are worth making.
///
/// As in the paper, the practice images are made once, and each round scores them anew and tunes the untuned
/// model. So a later round costs less, and no round narrows the words of the next.
class Teacher {
 public:
  explicit Teacher(const Setting& setting);

  /// Tunes the model on images of train-R, and has it reword `orders`.
  Lesson teach(const Budget& budget, const Trained& scorer, std::vector<Order>& orders);
  /// For a model that cannot be tuned.
  void reword_untuned(std::vector<Order>& orders);

 private:
  /// The images of each order's rewrites, one order after another.
  std::vector<Candidate> try_out(std::span<const Order> orders, const Rewrites& rewrites,
                                 const Trained& scorer) const;
  void practise(const Budget& budget);
  std::vector<PreferencePair> make_pairs(const Trained& scorer);

  const Setting& setting_;
  Captions captions_;
  StoredRephraser rephraser_;
  StoredRephraser::Adapter untuned_;
  std::vector<Order> practice_;
  Rewrites attempts_;  ///< For each order of the practice.
};

}  // namespace blindspot
