#include "nn/detector/assign.h"

namespace blindspot::nn {
namespace {

/// [batch, slots, anchors]: whether each anchor is within each target's reach.
Tensor reached(const Tensor& targets, const Tensor& anchors) {
  const auto along = [&](int axis) {
    const Tensor low = targets.narrow(2, axis, 1), high = targets.narrow(2, axis + 2, 1);
    const Tensor margin = (kMinReach - (high - low)).relu() / 2;
    const Tensor centres = anchors.select(1, axis);
    return (centres > low - margin) & (centres < high + margin);
  };
  return along(0) & along(1);
}

}  // namespace

Assignment assign_densely(const Tensor& boxes, const Tensor& logits, const Tensor& anchors,
                          const Tensor& targets) {
  const std::int64_t batch = boxes.size(0), count = boxes.size(1);
  const Tensor kinds = targets.narrow(2, 4, 1);
  const Tensor labels = kinds.relu().to(torch::kInt64);
  const Tensor within = reached(targets, anchors);

  const Tensor all_overlaps = complete_iou(corners_of(targets.unsqueeze(2)), corners_of(boxes.unsqueeze(1)));
  const Tensor fits = within & (kinds >= 0) & (all_overlaps > 0);
  const Tensor overlaps = all_overlaps.where(fits, 0);
  const Tensor scores = logits.mT().sigmoid().gather(1, labels.expand_as(overlaps));
  const Tensor alignments = scores.sqrt() * overlaps.pow(6);

  const Tensor best = std::get<1>(alignments.where(fits, -1).topk(std::min(kClaimsPerLabel, count), 2));
  const Tensor claims = torch::zeros_like(fits).scatter_(2, best, true) & fits;
  const Tensor claimants = claims.sum(1, true);
  const Tensor owners = overlaps.where(claims | (claimants > 1), -1).argmax(1, true);
  const Tensor owned = torch::zeros_like(fits).scatter_(1, owners, claimants > 0);

  // Each label's alignments are scaled so that the best equals its best overlap.
  const Tensor own = alignments * owned;
  const Tensor qualities = own * ((overlaps * owned).amax(2, true) / (own.amax(2, true) + 1e-9));

  const Tensor rows = torch::arange(batch * count, owners.options());
  const Tensor matched = targets.gather(1, owners.mT().expand({batch, count, 5})).flatten(0, 1);
  return {
      .images = rows.floor_divide(count),
      .anchors = rows % count,
      .labels = matched.select(1, 4).relu().to(torch::kInt64),
      .boxes = matched.narrow(1, 0, 4),
      .qualities = qualities.sum(1).flatten(),
      .counted = ((claimants.squeeze(1) > 0) | ~(within & (kinds == kIgnored)).any(1)).to(torch::kFloat32)};
}

}  // namespace blindspot::nn
