#pragma once

#include <functional>
#include <opencv2/core.hpp>

#include "pipeline/gates/options.h"
#include "roles/models.h"

namespace blindspot {

/// A figure of a whole picture, and how far it may go.
struct Measure {
  using Function = std::function<std::vector<double>(std::span<const cv::Mat>)>;

  std::string name;
  std::string complaint;
  Function of;
  double limit = 0;
  bool higher_is_better = false;
  bool spares_hard_cases = true;

  bool passes(double value) const { return higher_is_better ? value >= limit : value <= limit; }
};

/// What a gate other than "objects" measures, with limits that the `real` pictures pass, if there are enough.
std::vector<Measure> measures_of(const std::string& gate, const GateOptions& options,
                                 std::span<const cv::Mat> real, Models& models, Progress& progress);

}  // namespace blindspot
