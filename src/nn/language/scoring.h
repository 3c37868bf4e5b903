#pragma once

#include <span>
#include <vector>

#include "nn/language/decoder.h"

namespace blindspot::nn {

struct Answer {
  Tokens tokens;
  /// For each token, those that it was chosen from (all, if the list is empty). An answer is scored by the
  /// chance that the sampler has of writing it.
  std::vector<Tokens> allowed;
};

struct Example {
  Tokens prompt;
  std::vector<Answer> answers;
};

/// Examples that are scored again and again, under adapters that leave the lower layers alone.
class ScoringBatch {
 public:
  /// Runs the first `frozen_layers` now. Keeps `decoder`.
  ScoringBatch(const Decoder& decoder, std::span<const Example> examples, int frozen_layers);

  /// [answers]: the log-probability of each, example by example.
  Tensor log_probabilities(const Adapter& adapter) const;
  /// How many tokens of the answers were not forced.
  int choices() const { return static_cast<int>(chosen_.size()); }

 private:
  void add_answer(int prompt_node, const Answer& answer);

  const Decoder& decoder_;
  int frozen_layers_;
  TokenTree tree_;
  Pass pass_;
  Tensor frozen_states_;
  int answers_ = 0;
  // For each choice:
  std::vector<int> node_before_;
  std::vector<Tokens> allowed_;
  Tokens chosen_;
  std::vector<int> answer_of_;
};

/// Direct preference optimisation (Rafailov et al., arXiv:2305.18290), from log-probabilities that alternate
/// between chosen and rejected: -mean log σ(β · [(policy - reference)(chosen) - (policy -
/// reference)(rejected)]).
Tensor dpo_loss(const Tensor& policy, const Tensor& reference, double beta);

}  // namespace blindspot::nn
