#pragma once

#include <span>

#include "core/json.h"
#include "roles/candidate.h"

namespace blindspot {

struct Headcount {
  std::size_t train = 0;
  std::size_t synthetic = 0;
  std::size_t val = 0;
  std::size_t test = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Headcount, train, synthetic, val, test)

using Headcounts = std::map<std::string, Headcount>;

/// What the real splits and the kept synthetic images hold.
struct Census {
  Headcounts classes;  ///< Objects.
  /// Images, by column and value. A synthetic image has the value that names a condition of its prompt, or
  /// else its source's.
  std::map<std::string, Headcounts> tags;
  /// Real images by their values in the two columns that have the fewest: the finer one's, then the other's.
  std::map<std::string, std::map<std::string, std::size_t>> crossed;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Census, classes, tags, crossed)

Census take_census(const Dataset& dataset, std::span<const Candidate> candidates);

}  // namespace blindspot
