#pragma once

#include <map>
#include <span>
#include <vector>

namespace blindspot::nn {

using Tokens = std::vector<int>;

/// Sequences of tokens, stored so that those which start alike share their start. The decoder runs on the
/// nodes, so an instruction, a caption or the first words of two answers are computed once, and nothing is
/// padded. Nodes are numbered as they are added.
class TokenTree {
 public:
  static constexpr int kRoot = -1;

  struct Node {
    int token = 0;
    int parent = kRoot;
    int position = 0;
    bool padding = false;  ///< It reads its ancestors, and nothing reads it, not even itself.
  };

  /// Follows `tokens` down from the node `from`, adding what is missing. Returns the last one's node.
  int add(int from, std::span<const int> tokens) {
    for (const int token : tokens) {
      const auto [child, is_new] = children_.try_emplace({from, token}, size());
      if (is_new) nodes_.push_back({token, from, from == kRoot ? 0 : nodes_[from].position + 1});
      from = child->second;
    }
    return from;
  }

  /// Fills the sequence that ends at the node `last` up to `length`, as masked padding does.
  void pad(int last, int token, int length) {
    for (int position = nodes_[last].position + 1; position < length; ++position)
      nodes_.push_back({token, last, position, true});
  }

  /// Forgets all but the first `count` nodes.
  void truncate(int count) {
    nodes_.resize(count);
    std::erase_if(children_, [&](const auto& child) { return child.second >= count; });
  }

  int size() const { return static_cast<int>(nodes_.size()); }
  const Node& operator[](int node) const { return nodes_[node]; }

 private:
  std::vector<Node> nodes_;
  std::map<std::pair<int, int>, int> children_;  ///< By parent and token.
};

}  // namespace blindspot::nn
