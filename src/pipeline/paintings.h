#pragma once

#include "pipeline/options.h"
#include "pipeline/run.h"
#include "roles/generator.h"

namespace blindspot {

/// A painter's picture for each commission, as a file of the workspace. The painter is in memory only while
/// there are pictures to make.
class Paintings {
 public:
  /// Keeps `run` and `options`.
  Paintings(const Run& run, const GrowOptions& options, std::vector<std::string> classes);

  const std::string& name() const { return name_; }
  const std::string& fingerprint() const { return fingerprint_; }

  /// The picture's file, made or not. An edit has its source's boxes, which nothing has confirmed yet.
  Sample sample_for(const Commission& commission) const;
  std::vector<Sample> paint(std::span<const Commission> commissions) const;

 private:
  const Run& run_;
  const GrowOptions& options_;
  std::vector<std::string> classes_;
  std::string name_, painter_fingerprint_, fingerprint_;
};

/// Paints a few images of `dataset` and drops them, so that a bad painter fails early and a plan can be
/// costed. 0 if the options name no painter.
double seconds_per_painting(const Dataset& dataset, const GrowOptions& options, Models& models,
                            Progress& progress);

}  // namespace blindspot
