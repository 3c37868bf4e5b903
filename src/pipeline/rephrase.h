#pragma once

#include "pipeline/generate.h"
#include "pipeline/train.h"

namespace blindspot {

/// A rephraser whose adapters and rewrites are items of the workspace. Each call to learn makes the adapter
/// that later calls use.
class StoredRephraser {
 public:
  StoredRephraser(const Run& run, const RephraserOptions& options, std::vector<std::string> classes,
                  std::uint64_t seed);

  /// What the rephraser is asked for each order: its source's caption, and its main condition.
  std::vector<RewriteRequest> requests_for(std::span<const Order> orders) const;

  /// `count` orders for each of these, next to each other, that differ in the words alone. Where the model
  /// gives no valid rewrite, the order's own prompt stands in.
  std::vector<Order> rewrite(std::span<const Order> orders, int count);

  void warm_up(std::span<const Order> orders);
  void tune(std::span<const PreferencePair> pairs);

  /// The share of all rewrites so far that were valid.
  double valid_share() const { return 1 - 1.0 * invalid_ / drawn_; }

 private:
  void learn(const Json& examples, const std::function<void(const fs::path&)>& write_adapter);

  const Run& run_;
  std::unique_ptr<Rephraser> model_;
  std::vector<std::string> classes_;
  std::uint64_t seed_;
  AdapterFolder adapter_;
  std::string identity_;  ///< Of the model with its adapter.
  std::size_t drawn_ = 0, invalid_ = 0;
};

}  // namespace blindspot
