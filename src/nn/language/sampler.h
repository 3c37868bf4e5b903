#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/random.h"
#include "nn/gpu/replay.h"
#include "nn/language/decoder.h"

namespace blindspot::nn {

/// Given an answer so far, the tokens that may come next (all, if the list is empty), or nothing at its end.
using Rule = std::function<std::optional<Tokens>(const Tokens& answer)>;

/// One answer to be written.
struct Draft {
  Tokens prompt;
  Rule rule;
  std::uint64_t seed = 0;
};

struct SamplerOptions {
  double temperature = 1;
  double top_p = 1;  ///< Only the likeliest tokens that together reach this chance are drawn from.
  Tensor extra;      ///< As `Decoder::embed` takes it.
};

/// Writes batches of answers. What all the prompts of a batch start with is kept for the next batch.
/// A token that its rule leaves no choice about costs no pass of its own.
class Sampler {
 public:
  /// Keeps `decoder` and `adapter`.
  Sampler(const Decoder& decoder, const Adapter& adapter, const SamplerOptions& options);
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;

  /// Each answer draws from its own seed alone.
  std::vector<Tokens> write(std::span<const Draft> drafts);

 private:
  struct Sequence {
    const Draft* draft;
    Tokens* answer;
    Random random;
    int tip = TokenTree::kRoot;  ///< The last of its nodes.
    std::size_t in_tree = 0;     ///< How many tokens of the answer have a node.
    Tokens allowed;
  };

  /// Takes the tokens that are forced. Returns whether a choice follows, and then adds the answer to the
  /// tree.
  bool reach_choice(Sequence& sequence);
  void make_room(int nodes);
  void compute_new_nodes();
  void choose(std::span<Sequence> sequences) const;

  const Decoder& decoder_;
  const Adapter& adapter_;
  SamplerOptions options_;
  TokenTree tree_;
  int computed_ = 0;
  Tensor cache_;
  Tensor states_;  ///< The last layer's, for each computed node.
  Work compute_;   ///< Takes the tensors of a pass, fills the cache, and gives the rows' last states.
};

}  // namespace blindspot::nn
