#include "nn/detector/loss.h"

namespace blindspot::nn {
namespace {

/// The cross-entropy of each side's distribution against the two bins around its true distance.
Tensor distribution_loss(const Tensor& sides, const Tensor& anchors, const Tensor& boxes) {
  const Tensor centres = anchors.narrow(1, 0, 2);
  const Tensor pixels = torch::cat({centres - boxes.narrow(1, 0, 2), boxes.narrow(1, 2, 2) - centres}, 1);
  const Tensor strides = (pixels / anchors.narrow(1, 2, 1)).clamp(0, kBins - 1.01).unsqueeze(2);
  const Tensor shares = (1 - (strides - torch::arange(kBins, boxes.options())).abs()).relu();
  return -(sides.unflatten(1, {4, kBins}).log_softmax(2) * shares).sum(2).mean(1);
}

}  // namespace

DetectionLoss detection_loss(const Outputs& outputs, const Tensor& targets) {
  const Tensor all_anchors = anchors_of(outputs.grids, outputs.logits.device());
  const Tensor boxes = decode_boxes(outputs.sides.detach(), all_anchors), logits = outputs.logits.detach();
  const Assignment matched = boxes.is_cpu() ? assign_sparsely(boxes, logits, outputs.grids, targets)
                                            : assign_densely(boxes, logits, all_anchors, targets);
  const auto by_image = [&](const Tensor& values) {
    const Tensor weighted = values * matched.qualities;
    // Dense rows are in order, and summing them as such spares a GPU its contended atomic additions.
    if (!values.is_cpu()) return weighted.view({targets.size(0), -1}).sum(1);
    return torch::zeros(targets.size(0)).index_add(0, matched.images, weighted);
  };

  const Tensor rows = matched.images * all_anchors.size(0) + matched.anchors;
  const Tensor sides = outputs.sides.flatten(0, 1).index_select(0, rows);
  const Tensor anchors = all_anchors.index_select(0, matched.anchors);
  const Tensor box =
      by_image(1 - complete_iou(corners_of(decode_boxes(sides, anchors)), corners_of(matched.boxes)));
  const Tensor distribution = by_image(distribution_loss(sides, anchors, matched.boxes));

  // BCE(x, t) = softplus(x) − x·t, and t is zero but at the matches.
  const Tensor matched_logits =
      outputs.logits.flatten().index_select(0, rows * outputs.logits.size(2) + matched.labels);
  const Tensor classes =
      (torch::softplus(outputs.logits).sum(2) * matched.counted).sum(1) - by_image(matched_logits);

  return {torch::stack({7.5 * box, 0.5 * classes, 1.5 * distribution}, 1),
          by_image(torch::ones_like(matched.qualities))};
}

}  // namespace blindspot::nn
