#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "pipeline/labeller_options.h"

namespace blindspot {

/// In the order in which they run: the cheap ones first.
inline constexpr std::array kGateNames{"blank",    "tiled",   "brisque",  "damage",
                                       "distance", "objects", "clip-iqa", "qualiclip"};

/// What becomes of an image with an object that no label accounts for.
enum class Extras { reject, label, ignore };

struct GateOptions {
  /// Of kGateNames, or "none". If empty, the usual ones, of which any that cannot run is left out with a
  /// warning.
  std::vector<std::string> gates;

  /// A limit that is set holds for every image. The others are fitted to real images, and spare hard cases.
  std::optional<double> max_brisque, max_distance, min_clip_iqa, min_qualiclip;

  std::optional<int> expect;  ///< How many objects each image should show, whatever its labels.
  std::vector<std::string>
      classes;  ///< The detector's that count. If empty, those like the labelled objects.
  Extras extras = Extras::reject;

  std::optional<fs::path> brisque;
  std::string detector = LabellerOptions().model;
  std::string embedder = "facebook/dinov2-small";
  std::string clip_iqa;  ///< Whatever `Models::quality_rater` opens.
  std::string qualiclip;
};

}  // namespace blindspot
