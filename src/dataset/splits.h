#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/progress.h"
#include "dataset/dataset.h"

namespace blindspot {

struct SplitOptions {
  std::uint64_t seed = 0;
  bool make_test = true;  ///< Whether a missing test split is made, as a missing val always is.
};

/// ATES's two parts of the training images, with no duplicate or neighbouring frame between them.
struct TrainParts {
  std::vector<Sample> d;
  std::vector<Sample> r;
};

/// Makes a dataset fit to train on and to be judged by. Decodes every image and sets its digest; drops from
/// train what duplicates val or test, and from val what duplicates test; and takes missing splits out of
/// train, keeping neighbouring frames and duplicates on one side. A split without a single box
/// counts as missing; beyond that, no label of val or test is read.
/// Returns a sentence for each thing that it changed, which it also says through `progress`.
///
/// With `parts`, it also holds train-R out of train-D, while the dataset's train keeps both. If `parts->r`
/// has images already, those of them that the dataset lacks are train-R instead.
std::vector<std::string> prepare_for_training(Dataset& dataset, const SplitOptions& options,
                                              Progress& progress, TrainParts* parts = nullptr);

/// A block number for each of a split's samples, counting up from 0, such that blocks are nearly independent:
/// a run of neighbouring frames shares one, and a photo has its own. Decodes the images, unless
/// prepare_for_training has.
std::vector<int> frame_blocks(std::span<const Sample> samples, Progress& progress);

}  // namespace blindspot
