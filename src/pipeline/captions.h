#pragma once

#include "pipeline/prompts.h"
#include "pipeline/setting.h"

namespace blindspot {

/// The captions of a run's sources, each written once.
class Captions {
 public:
  /// A workspace that does not know the captioner yet tries it now, so that a run fails before its long work.
  explicit Captions(const Setting& setting);

  /// What a rephraser is asked for each order: its source's caption, and its main condition.
  std::vector<RewriteRequest> requests_for(std::span<const Order> orders);

 private:
  std::vector<std::string> ask_captioner(std::span<const Sample> samples) const;

  const Setting& setting_;
  std::map<const Sample*, std::string> known_;
};

}  // namespace blindspot
