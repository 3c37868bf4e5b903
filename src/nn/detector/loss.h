#pragma once

#include "nn/detector/assign.h"

namespace blindspot::nn {

/// 7.5 · Σt(1 − CIoU) + 0.5 · ΣBCE + 1.5 · Σt · DFL, over max(Σt, 1), where t is each match's quality.
/// DFL is the distribution focal loss of Li et al., arXiv:2006.04388.
struct DetectionLoss {
  Tensor terms;      ///< [batch, 3]: each image's three sums, with their factors.
  Tensor qualities;  ///< [batch]: each image's Σt.

  /// [3]: the three terms of the batch as a whole.
  Tensor of_batch() const { return terms.sum(0) / qualities.sum().clamp_min(1); }
  /// [batch]: the loss of each image as if it were alone, which ATES calls its edge-ness.
  Tensor per_image() const { return terms.sum(1) / qualities.clamp_min(1); }
};

/// `targets` is as `pack_targets` gives it, on the device of `outputs`. A GPU never waits for the CPU.
DetectionLoss detection_loss(const Outputs& outputs, const Tensor& targets);

}  // namespace blindspot::nn
