#pragma once

#include "pipeline/prompts.h"
#include "pipeline/setting.h"

namespace blindspot {

/// The captions of a run's sources, each written once.
class Captions {
 public:
  explicit Captions(const Setting& setting) : setting_(setting) {}

  /// What a rephraser is asked for each order: its source's caption, and its main condition.
  std::vector<RewriteRequest> requests_for(std::span<const Order> orders);

 private:
  const Setting& setting_;
  std::map<const Sample*, std::string> known_;
};

}  // namespace blindspot
