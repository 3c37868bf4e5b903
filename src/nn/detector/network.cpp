#include "nn/detector/network.h"

#include "nn/detector/resnet.h"
#include "nn/detector/yolo.h"

namespace blindspot::nn {
namespace {

/// A head's last layer, from maps to [batch, anchors, out].
Layer project(const Scope& scope, std::int64_t in, std::int64_t out, const Scope::Initialiser& prior) {
  const Tensor weight = scope.parameter("weight", {out, in}, fan_in_uniform());
  const Tensor bias = scope.parameter("bias", {out}, prior);
  return [=](const Tensor& x) { return torch::linear(x.permute({0, 2, 3, 1}).flatten(1, 2), weight, bias); };
}

/// Boxes start about three strides wide. From flat distributions they would start at fifteen, overlap no
/// small object, and so be given none to learn from.
void small_boxes(Tensor& bias, const at::Generator& /*unused*/) {
  bias.copy_(torch::arange(kBins).mul(-0.5).repeat(4));
}

Towers resnet_towers(const Scope& scope, std::int64_t in) {
  constexpr std::int64_t kWidth = 64;
  return {conv_norm(scope / "sides", {in, kWidth, 3}, {Activation::silu}), kWidth,
          conv_norm(scope / "logits", {in, kWidth, 3}, {Activation::silu}), kWidth};
}

}  // namespace

DetectorNetwork::DetectorNetwork(const Scope& scope, const std::string& architecture, std::int64_t classes) {
  const bool is_resnet = architecture == "resnet";
  body_ = is_resnet ? feature_pyramid(scope / "pyramid", resnet(scope / "backbone"))
                    : yolo_body(scope / "body", architecture);
  for (int level = 0; level < 3; ++level) {
    const Scope head = scope / "head" / level;
    const Towers towers = is_resnet ? resnet_towers(head, body_.channels[level])
                                    : yolo_towers(head, architecture, body_, level, classes);
    // At first, about five objects are expected in 640 × 640 pixels.
    const double prior = std::log(5.0 / classes / std::pow(640 / kStrides[level], 2));
    sides_[level] =
        chain({towers.sides, project(head / "to_sides", towers.sides_width, 4 * kBins, small_boxes)});
    logits_[level] =
        chain({towers.logits, project(head / "to_classes", towers.logits_width, classes, filled(prior))});
  }
}

Outputs DetectorNetwork::operator()(const Tensor& images) const {
  const Pyramid maps = body_.run(images);
  Outputs outputs;
  std::vector<Tensor> sides, logits;
  for (int level = 0; level < 3; ++level) {
    sides.push_back(sides_[level](maps[level]));
    logits.push_back(logits_[level](maps[level]));
    outputs.grids.emplace_back(maps[level].size(2), maps[level].size(3), kStrides[level]);
  }
  outputs.sides = torch::cat(sides, 1).to(torch::kFloat32);
  outputs.logits = torch::cat(logits, 1).to(torch::kFloat32);
  return outputs;
}

bool is_per_class(const std::string& name) {
  return name.contains(".to_classes.");
}

}  // namespace blindspot::nn
