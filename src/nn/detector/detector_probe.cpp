// detector_probe TASK IN OUT: runs one part of the detector on the tensors of one safetensors file, and
// writes the results to another. TASK is "loss", "backbone", or the name of a YOLO shape.

#include "nn/detector/loss.h"
#include "nn/detector/network.h"
#include "nn/detector/resnet.h"

namespace blindspot::nn {
namespace {

/// `labels` has a row for each: image, class, left, top, right, bottom.
Weights loss(const Weights& in) {
  Outputs outputs{in.at("sides").requires_grad_(), in.at("logits").requires_grad_()};
  const Tensor& size = in.at("size");
  for (const int stride : kStrides)
    outputs.grids.emplace_back(size[0].item<int>() / stride, size[1].item<int>() / stride, stride);
  std::vector<std::vector<Target>> targets(outputs.sides.size(0));
  for (const Tensor& label : in.at("labels").unbind()) {
    const auto row = label.accessor<float, 1>();
    targets[row[0]].push_back({{row[2], row[3], row[4], row[5]}, static_cast<int>(row[1])});
  }
  const DetectionLoss loss = detection_loss(outputs, pack_targets(targets));
  loss.of_batch().sum().backward();
  return {{{"terms", loss.of_batch()},
           {"per_image", loss.per_image()},
           {"sides", outputs.sides.grad()},
           {"logits", outputs.logits.grad()}}};
}

Weights backbone(Weights in) {
  const Pyramid maps = resnet(Scope(in, torch::kCPU)).run(in.at("images"));
  return {{{"0", maps[0]}, {"1", maps[1]}, {"2", maps[2]}}};
}

Weights yolo(const std::string& shape, Weights in) {
  const std::int64_t classes = in.at("head.0.to_classes.bias").size(0);
  const Outputs outputs = DetectorNetwork(Scope(in, torch::kCPU), shape, classes)(in.at("images"));
  Weights fresh;
  const DetectorNetwork made(Scope(fresh, torch::kCPU).learning(true).creating(0), shape, classes);
  std::int64_t parameters = 0;
  for (const auto& [name, tensor] : fresh.tensors) parameters += tensor.requires_grad() ? tensor.numel() : 0;
  return {{{"sides", outputs.sides}, {"logits", outputs.logits}, {"parameters", torch::tensor(parameters)}}};
}

}  // namespace
}  // namespace blindspot::nn

int main(int /*argc*/, char** argv) {
  using namespace blindspot::nn;
  const std::string task = argv[1];
  const Weights in = read_weights(argv[2]);
  write_weights(argv[3], task == "loss" ? loss(in) : task == "backbone" ? backbone(in) : yolo(task, in));
}
