#pragma once

#include "dataset/splits.h"
#include "pipeline/options.h"

namespace blindspot {

/// `prepare_for_training`, which also parts the training images if a rephraser is to be tuned. Otherwise
/// all are train-D.
std::vector<std::string> prepare_for_growing(Dataset& dataset, TrainParts& parts, const GrowOptions& options,
                                             Progress& progress);

}  // namespace blindspot
