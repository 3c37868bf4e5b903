#pragma once

#include "core/progress.h"
#include "dataset/dataset.h"

namespace blindspot {

// Each writes the labels of a dataset whose names are safe and unique, and whose images are in place.

void write_yolo(const Dataset& dataset, const fs::path& folder, Progress& progress);
void write_coco(const Dataset& dataset, const fs::path& folder);
void write_voc(const Dataset& dataset, const fs::path& folder, Progress& progress);

/// How many objects of all splits meet a condition.
std::size_t count_objects(const Dataset& dataset, bool (*condition)(const Object&));

}  // namespace blindspot
