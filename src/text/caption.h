#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/progress.h"
#include "dataset/dataset.h"

namespace blindspot {

class Captioner;

struct CaptionOptions {
  std::string domain;            ///< What the images are of, in a few words.
  std::string form = "caption";  ///< A Template's name or file.
};

/// A caption for each sample, from its labels and its pixels: "5 cars, 1 bus, small, on the left; bright."
std::vector<std::string> caption_samples(std::span<const Sample> samples,
                                         const std::vector<std::string>& classes,
                                         const CaptionOptions& options, Progress& progress);

/// What a model that sees each sample's image answers to `question`, on one line.
std::vector<std::string> describe_samples(Captioner& captioner, std::span<const Sample> samples,
                                          const std::string& question, Progress& progress);

}  // namespace blindspot
