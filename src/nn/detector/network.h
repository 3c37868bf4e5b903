#pragma once

#include <string>

#include "nn/detector/body.h"
#include "nn/detector/outputs.h"

namespace blindspot::nn {

/// Where a ResNet detector keeps its pretrained tensors.
inline const std::string kBackbonePrefix = "backbone.";

/// A body and an anchor-free head.
class DetectorNetwork {
 public:
  /// `architecture` is "resnet", or a YOLO shape such as "yolo11n".
  DetectorNetwork(const Scope& scope, const std::string& architecture, std::int64_t classes);

  /// `images` are RGB from 0 to 1, with sides that are multiples of 32.
  Outputs operator()(const Tensor& images) const;

 private:
  Body body_;
  std::array<Layer, 3> sides_;
  std::array<Layer, 3> logits_;
};

/// Whether a tensor has one row for each class.
bool is_per_class(const std::string& name);

}  // namespace blindspot::nn
