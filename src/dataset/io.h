#pragma once

#include <vector>

#include "core/progress.h"
#include "dataset/dataset.h"

namespace blindspot {

struct ReadOptions {
  /// Takes COCO files exactly as they stand, for scoring: no image is looked for, no box is clipped or
  /// dropped, and polygons and attributes are skipped. Other formats are read as usual.
  bool as_stated = false;
};

/// Reads a folder, a data.yaml or an annotation file, in any format that we know, and warns of its faults.
/// Samples are in the natural order of their names, so neighbouring frames are adjacent. Images with no named
/// split, and all those of a lone COCO file, go to train. No image is decoded.
Dataset read_dataset(const fs::path& data, Progress& progress, const ReadOptions& options = {});

/// Writes labels and copies of the images into a new or empty folder, and says what the format cannot hold.
/// Several samples may share an image. Where the format has no ignore regions, they are painted grey.
void write_dataset(Dataset dataset, Format format, const fs::path& folder, Progress& progress);

/// The image itself, or those at any depth under a folder, in natural order. Refuses a folder with none.
std::vector<fs::path> list_images(const fs::path& file_or_folder);

}  // namespace blindspot
