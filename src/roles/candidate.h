#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dataset/dataset.h"

namespace blindspot {

enum class Verdict { pending, rejected, passed_over, kept };

const char* to_string(Verdict verdict);

/// A synthetic image and all that is known of it. Every generator ends in this record, and every stage
/// after generation reads and adds to it.
struct Candidate {
  std::string id;  ///< A digest of what it was made from.
  int round = 1;
  std::string weakness;  ///< What it was made for, as the diagnosis names it.
  std::string source;    ///< The name of the training sample that it was drawn from.
  std::vector<std::string> donors;
  std::string prompt;
  std::uint64_t seed = 0;
  std::string generator;
  Sample sample;  ///< Its pixels on disk, its boxes and its ignore regions.
  std::map<std::string, double> gate_scores;
  std::optional<double> edgeness;  ///< The detector's loss on it.
  Verdict verdict = Verdict::pending;
  std::string reason;
};

}  // namespace blindspot
