#pragma once

#include "dataset/io.h"
#include "pipeline/outpaint/options.h"
#include "pipeline/run.h"

namespace blindspot {

/// The dataset at `data`; nothing, if that is an image, or a folder of images with no labels.
std::optional<Dataset> read_if_labelled(const fs::path& data, Progress& progress);

/// The images under each folder of `folder`, which names their class: each with one object that has no box
/// yet. Folders such as train and val may come between.
Dataset read_class_folders(const fs::path& folder, Progress& progress);

/// AIDOVECL's vote. `boxes` holds each detector's box in each photo, if it found one. A detector's level is
/// the share of its peers' chances to agree with it, at an IoU of 0.95, that they took.
std::vector<double> consensus_levels(std::span<const std::vector<std::optional<Box>>> boxes);

struct BoxedPhotos {
  Dataset dataset;
  std::map<std::string, double> consensus;  ///< By detector, if there are several.
};

/// Drops duplicates, gives each photo the box of the best-ranked detector that has one, and splits each
/// class. Other objects of the kind become ignore regions, and a photo with no box is left out.
BoxedPhotos box_photos(const Run& run, Dataset photos, const OutpaintOptions& options);

}  // namespace blindspot
