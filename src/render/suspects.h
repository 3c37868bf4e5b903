#pragma once

#include "core/progress.h"
#include "dataset/audit.h"

namespace blindspot {

/// Writes contact sheets of the first hundred suspects, named by their ranks: "001-025.jpg". Each is shown
/// close up, with its label in green and the detector's box in orange.
void draw_suspects(std::span<const Suspect> suspects, std::span<const std::string> classes,
                   const fs::path& folder, Progress& progress);

}  // namespace blindspot
