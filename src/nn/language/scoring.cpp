#include "nn/language/scoring.h"

namespace blindspot::nn {

ScoringBatch::ScoringBatch(const Decoder& decoder, std::span<const Example> examples, int frozen_layers)
    : decoder_(decoder), frozen_layers_(frozen_layers) {
  for (const Example& example : examples) {
    const int prompt_node = tree_.add(TokenTree::kRoot, example.prompt);
    for (const Answer& answer : example.answers) add_answer(prompt_node, answer);
  }
  pass_ = pass_over(tree_, 0, tree_.size());
  if (frozen_layers == 0) return;
  // Every batch of an epoch is held, so they wait in the host's memory.
  frozen_states_ = decoder.run(decoder.embed(pass_), pass_, 0, frozen_layers, {}).cpu();
}

void ScoringBatch::add_answer(int prompt_node, const Answer& answer) {
  int node = prompt_node;
  std::size_t in_tree = 0;
  for (std::size_t at = 0; at < answer.tokens.size(); ++at) {
    if (answer.allowed[at].size() == 1) continue;
    node = tree_.add(node, std::span(answer.tokens).subspan(in_tree, at - in_tree));
    in_tree = at;
    node_before_.push_back(node);
    allowed_.push_back(answer.allowed[at]);
    chosen_.push_back(answer.tokens[at]);
    answer_of_.push_back(answers_);
  }
  ++answers_;
}

Tensor ScoringBatch::log_probabilities(const Adapter& adapter) const {
  const torch::Device device = decoder_.device();
  const Tensor states = decoder_.run(frozen_layers_ == 0 ? decoder_.embed(pass_) : frozen_states_.to(device),
                                     pass_, frozen_layers_, decoder_.config().layers, adapter);
  const Logits logits = decoder_.logits(states.index_select(0, index_tensor(node_before_, device)), allowed_);

  std::vector<int> columns;
  columns.reserve(chosen_.size());
  for (const int token : chosen_) columns.push_back(logits.column(token));
  const Tensor each =
      logits.values.log_softmax(1).gather(1, index_tensor(columns, device).unsqueeze(1)).squeeze(1);
  return each.new_zeros({answers_}).index_add(0, index_tensor(answer_of_, device), each);
}

Tensor dpo_loss(const Tensor& policy, const Tensor& reference, double beta) {
  const Tensor gains = (policy - reference).view({-1, 2});
  return -torch::log_sigmoid(beta * (gains.select(1, 0) - gains.select(1, 1))).mean();
}

}  // namespace blindspot::nn
