#pragma once

#include "pipeline/train.h"
#include "render/renderer.h"

namespace blindspot {

/// Real images that nobody has labelled.
struct Footage {
  std::vector<Sample> samples;
  /// The conditions that are common in it and rare in training, with the tones of some images of each.
  TonesByCondition lacking;
  std::vector<std::string> notes;  ///< What was found and left out, for people.
};

/// Reads a folder, an image or a video, and no label. Leaves out what duplicates any of the dataset's images.
/// A video's frames are stored in the workspace.
Footage gather_footage(const Run& run, const fs::path& source, const Dataset& dataset);

/// The footage with the teacher's boxes as labels, and doubtful ones as ignore regions. How sure a box must
/// be is fitted on `val`.
std::vector<Sample> pseudo_label(const Run& run, const Footage& footage, const Trained& teacher,
                                 std::span<const Sample> val, std::size_t class_count);

}  // namespace blindspot
