#pragma once

#include "dataset/dataset.h"

namespace blindspot {

/// Gives samples their rows of the tags.csv in `folder`, if there is one.
void read_tags(const fs::path& folder, Dataset& dataset);

/// Writes the tags.csv of a dataset whose images lie under `folder`, if it has tags.
void write_tags(const Dataset& dataset, const fs::path& folder);

}  // namespace blindspot
