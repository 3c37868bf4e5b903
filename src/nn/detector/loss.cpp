#include "nn/detector/loss.h"

#include <ATen/Parallel.h>
#include <torch/utils.h>

namespace blindspot::nn {
namespace {

/// The assignments of a batch as tensors, with a row for each match.
struct Matched {
  Tensor images, anchors, labels, qualities, boxes;
  Tensor counted;  ///< [batch, anchors]: 0 where an anchor is ignored, else 1.
};

Matched match(const Outputs& outputs, const Tensor& anchors, std::span<const std::vector<Target>> targets) {
  const std::vector<Tensor> boxes = decode_boxes(outputs.sides.detach(), anchors).cpu().unbind();
  const std::vector<Tensor> logits = outputs.logits.detach().cpu().unbind();
  std::vector<Assignment> assignments(targets.size());
  at::parallel_for(0, std::ssize(targets), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i)
      assignments[i] = assign(boxes[i], logits[i], outputs.grids, targets[i]);
  });

  std::vector<std::int64_t> indices;
  std::vector<float> values;
  const Tensor counted = torch::ones(outputs.logits.sizes().slice(0, 2));
  auto counts = counted.accessor<float, 2>();
  for (std::int64_t image = 0; image < std::ssize(targets); ++image) {
    for (const int anchor : assignments[image].ignored) counts[image][anchor] = 0;
    for (const auto& [anchor, target, quality] : assignments[image].matches) {
      indices.insert(indices.end(), {image, anchor, target->label});
      values.insert(values.end(), {quality, target->box[0], target->box[1], target->box[2], target->box[3]});
    }
  }
  const std::int64_t count = indices.size() / 3;
  const Tensor index = torch::tensor(indices).view({count, 3}).to(anchors.device());
  const Tensor value = torch::tensor(values).view({count, 5}).to(anchors.device());
  return {index.select(1, 0), index.select(1, 1),    index.select(1, 2),
          value.select(1, 0), value.narrow(1, 1, 4), counted.to(anchors.device())};
}

Corners<Tensor> corners_of(const Tensor& boxes) {
  const std::vector<Tensor> columns = boxes.unbind(1);
  return {columns[0], columns[1], columns[2], columns[3]};
}

/// The cross-entropy of each side's distribution against the two bins around its true distance.
Tensor distribution_loss(const Tensor& sides, const Tensor& anchors, const Tensor& boxes) {
  const Tensor centres = anchors.narrow(1, 0, 2);
  const Tensor pixels = torch::cat({centres - boxes.narrow(1, 0, 2), boxes.narrow(1, 2, 2) - centres}, 1);
  const Tensor strides = (pixels / anchors.narrow(1, 2, 1)).clamp(0, kBins - 1.01).unsqueeze(2);
  const Tensor shares = (1 - (strides - torch::arange(kBins, boxes.options())).abs()).relu();
  return -(sides.unflatten(1, {4, kBins}).log_softmax(2) * shares).sum(2).mean(1);
}

}  // namespace

DetectionLoss detection_loss(const Outputs& outputs, std::span<const std::vector<Target>> targets) {
  const Tensor all_anchors = anchors_of(outputs.grids).to(outputs.logits.device());
  const Matched matched = match(outputs, all_anchors, targets);
  const auto by_image = [&](const Tensor& values) {
    return torch::zeros(std::ssize(targets), values.options())
        .index_add(0, matched.images, values * matched.qualities);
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
