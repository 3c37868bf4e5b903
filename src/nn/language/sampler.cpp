#include "nn/language/sampler.h"

#include <torch/utils.h>

namespace blindspot::nn {
namespace {

/// Enough for matrix products at full speed, and few enough for their results to stay in a CPU's cache.
constexpr int kNodesInCpuPass = 512;
constexpr int kNodesInGpuPass = 4096;

/// Zeroes the chances outside each row's nucleus.
Tensor nucleus(const Tensor& chances, double top_p) {
  // The tokens below this share cannot together fill what top_p leaves out, so they need no sorting.
  const double negligible = (1 - top_p) / chances.size(1);
  const auto count = (chances >= negligible).sum(1).max().item<std::int64_t>();
  const Tensor likeliest = std::get<0>(chances.topk(count, 1));
  const Tensor last = (likeliest.cumsum(1) < top_p).sum(1, /*keepdim=*/true).clamp_max(count - 1);
  return chances * (chances >= likeliest.gather(1, last));
}

}  // namespace

Sampler::Sampler(const Decoder& decoder, const Adapter& adapter, const SamplerOptions& options)
    : decoder_(decoder), adapter_(adapter), options_(options) {}

std::vector<Tokens> Sampler::write(std::span<const Draft> drafts) {
  if (drafts.empty()) return {};
  const torch::InferenceMode inference;
  // The tree's first nodes are the start of an earlier prompt.
  int kept = 0;
  const auto continues = [&](const Draft& draft) {
    return kept < std::ssize(draft.prompt) && tree_[kept].position == kept &&
           tree_[kept].token == draft.prompt[kept];
  };
  while (kept < computed_ && std::ranges::all_of(drafts, continues)) ++kept;
  tree_.truncate(computed_ = kept);

  std::vector<Tokens> answers(drafts.size());
  std::vector<Sequence> open;
  open.reserve(drafts.size());
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    open.push_back({.draft = &drafts[i],
                    .answer = &answers[i],
                    .random = Random(drafts[i].seed),
                    .tip = tree_.add(TokenTree::kRoot, drafts[i].prompt)});
  }
  while (true) {
    for (Sequence& sequence : std::exchange(open, {})) {
      if (reach_choice(sequence)) open.push_back(std::move(sequence));
    }
    if (open.empty()) return answers;
    compute_new_nodes();
    choose(open);
  }
}

bool Sampler::reach_choice(Sequence& sequence) {
  Tokens& answer = *sequence.answer;
  while (std::optional<Tokens> allowed = sequence.draft->rule(answer)) {
    if (allowed->size() == 1) {
      answer.push_back(allowed->front());
      continue;
    }
    sequence.allowed = std::move(*allowed);
    sequence.tip = tree_.add(sequence.tip, std::span(answer).subspan(sequence.in_tree));
    sequence.in_tree = answer.size();
    return true;
  }
  return false;
}

void Sampler::make_room(int nodes) {
  const Tensor cache = decoder_.new_cache(nodes), states = cache.new_empty({nodes, decoder_.config().width});
  if (computed_ > 0) {
    cache.narrow(2, 0, computed_).copy_(cache_.narrow(2, 0, computed_));
    states.narrow(0, 0, computed_).copy_(states_.narrow(0, 0, computed_));
  }
  cache_ = cache;
  states_ = states;
  // What was recorded holds the addresses of the old cache.
  compute_ = replayed(
      [this](const std::vector<Tensor>& in) {
        const Pass pass = {in[0], in[1], in[2], in[3], in[4]};
        return decoder_.run(decoder_.embed(pass, options_.extra), pass, 0, decoder_.config().layers, adapter_,
                            cache_);
      },
      decoder_.device());
}

void Sampler::compute_new_nodes() {
  if (!states_.defined() || states_.size(0) < tree_.size()) make_room(2 * tree_.size());
  const bool on_cpu = decoder_.device().is_cpu();
  const int most = on_cpu ? kNodesInCpuPass : kNodesInGpuPass;
  for (int passes = (tree_.size() - computed_ + most - 1) / most; passes > 0; --passes) {
    const int count = (tree_.size() - computed_) / passes;
    const auto [nodes, tokens, positions, needed, mask] =
        pass_over(tree_, computed_, computed_ + count, on_cpu ? Sizes::exact : Sizes::rounded);
    const Tensor states = compute_({nodes, tokens, positions, needed, mask});
    states_.narrow(0, computed_, count).copy_(states.narrow(0, 0, count));
    computed_ += count;
  }
}

void Sampler::choose(std::span<Sequence> sequences) const {
  std::vector<int> tips;
  std::vector<Tokens> allowed;
  std::vector<float> draws;
  for (Sequence& sequence : sequences) {
    tips.push_back(sequence.tip);
    allowed.push_back(std::move(sequence.allowed));
    // Short of 1 by more than a float's rounding, so that some token always lies beyond the draw.
    draws.push_back(sequence.random.uniform(0, 1 - 1e-6));
  }
  const Logits logits =
      decoder_.logits(states_.index_select(0, index_tensor(tips, decoder_.device())), allowed);
  const Tensor chances = (logits.values / options_.temperature).softmax(1);
  const Tensor sums = (options_.top_p < 1 ? nucleus(chances, options_.top_p) : chances).cumsum(1);
  const Tensor marks = torch::tensor(draws).to(sums.device()).unsqueeze(1) * sums.slice(1, -1);
  const Tensor columns = (sums <= marks).sum(1).cpu();
  for (std::size_t i = 0; i < sequences.size(); ++i) {
    sequences[i].answer->push_back(logits.tokens.at(columns.data_ptr<std::int64_t>()[i]));
  }
}

}  // namespace blindspot::nn
