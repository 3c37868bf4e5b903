#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/files.h"

namespace blindspot {

/// What the user brings in the place of our detector and its training.
struct OwnOptions {
  /// With a trainer, the baseline. Without one, it is diagnosed and scores candidates, and ours is trained.
  std::optional<fs::path> detector;
  /// A command's words, in which {data}, {out}, {start} and {seed} are filled in. Empty for our training.
  std::vector<std::string> trainer;

  bool trains() const { return !trainer.empty(); }
  bool trainer_takes(std::string_view placeholder) const {
    return std::ranges::any_of(trainer, [&](const std::string& word) { return word.contains(placeholder); });
  }
};

}  // namespace blindspot
