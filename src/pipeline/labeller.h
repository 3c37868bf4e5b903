#pragma once

#include "pipeline/labeller_options.h"
#include "pipeline/pseudo_labels.h"
#include "pipeline/score.h"

namespace blindspot {

/// A detector that labels images in a dataset's classes. Its boxes are stored as they come, and its model is
/// in memory only during a call that needs it.
class Labeller {
 public:
  /// Fits the thresholds on `held_out`: labelled real images that the model has not trained on, or none.
  /// Refuses a model that lacks a class which they show. With no `classes`, the model's own are taken.
  Labeller(const Run& run, const LabellerOptions& options, std::vector<std::string> classes,
           std::span<const Sample> held_out);

  const std::vector<std::string>& classes() const { return classes_; }
  const Thresholds& thresholds() const { return thresholds_; }
  /// Changes whenever the same image could get other labels.
  std::string fingerprint() const;

  /// All its boxes, however unsure, best first and in the dataset's classes. Each sample needs its digest.
  Predictions detect(std::span<const Sample> samples) const;
  /// The samples with pseudo-labels in place of their own.
  std::vector<Sample> label(std::span<const Sample> samples) const;

 private:
  const Run& run_;
  DetectorSource model_;
  std::vector<std::string> classes_;
  std::vector<std::optional<int>> labels_;  ///< The dataset's label for each of the model's.
  Thresholds thresholds_;
};

/// Gives each sample its size and digest, from its file.
void identify(std::span<Sample> samples, Progress& progress);

}  // namespace blindspot
