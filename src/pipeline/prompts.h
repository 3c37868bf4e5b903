#pragma once

#include "pipeline/budget.h"

namespace blindspot {

/// One image to make.
struct Order {
  const Sample* source;
  std::string weakness;   ///< What it is for. Candidates compete only with those that have the same.
  std::string condition;  ///< The main one, if any: a rewrite of the prompt must keep it.
  std::string prompt;
  std::uint64_t seed;
};

/// `count` orders in the budget's proportions, worded by plain templates. Sources take turns, but for an aim
/// at a class they are images that show it. The first orders do not depend on `count`.
std::vector<Order> write_orders(const Budget& budget, std::span<const Sample> sources,
                                const std::vector<std::string>& classes, const std::set<Condition>& suitable,
                                int count, std::uint64_t seed);

}  // namespace blindspot
