#pragma once

#include "metrics/weaknesses.h"
#include "pipeline/outpaint/studio.h"
#include "pipeline/prompts.h"
#include "pipeline/setting.h"

namespace blindspot {

/// What validation shows of a detector.
struct Findings {
  std::span<const Sample> val;
  const Predictions& predictions;
  std::span<const Weakness> weaknesses;
};

/// An outpainting in place of each order, in that order's light and weather. Classes are drawn by how rare,
/// confused and weak they are, often beside the one that they are taken for, and up to half of the seeds get
/// a size or a place at which the detector is weak.
std::vector<Brief> steer(const Stock& stock, const Findings& findings, std::span<const Order> orders,
                         const std::vector<std::string>& classes);

/// Steers, makes and gates the share of a round's orders that `grow` outpaints: the first ones. None, if
/// no object can be a seed.
std::vector<Candidate> outpaint_share(const Setting& setting, const Budget& budget, const Trained& scorer,
                                      std::span<const Order> orders, int round);

}  // namespace blindspot
