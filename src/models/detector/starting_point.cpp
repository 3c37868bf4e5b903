#include "models/detector/starting_point.h"

#include "core/error.h"
#include "nn/detector/network.h"
#include "nn/detector/yolo.h"
#include "remote/hub.h"

namespace blindspot {
namespace {

const std::map<std::string, std::string> kBackbones{{"resnet18", "timm/resnet18.a1_in1k"},
                                                    {"resnet34", "timm/resnet34.a1_in1k"},
                                                    {"resnet50", "timm/resnet50.a1_in1k"}};

nn::Weights pretrained_backbone(const std::string& model, bool deep, Progress& progress) {
  const std::string source = kBackbones.contains(model) ? kBackbones.at(model) : model;
  if (!fs::is_directory(source) && !source.contains('/')) {
    throw UsageError(
        "--model {}: expected resnet18, resnet34, resnet50, a YOLO shape such as yolo11n, or a ResNet's "
        "Hugging Face id or folder",
        model);
  }
  nn::Weights backbone = nn::read_weights(model_file(source, "model.safetensors", progress));
  std::erase_if(backbone.tensors, [&](const auto& entry) {
    const std::string& name = entry.first;
    return name.starts_with("fc.") || name.ends_with("num_batches_tracked") ||
           (!deep && name.starts_with("layer4."));
  });
  nn::Weights weights{.origin = backbone.origin};
  weights.insert(nn::kBackbonePrefix, backbone);
  return weights;
}

/// Reorders the detector's rows for `classes`, by name. A new class starts from the mean of the old ones.
void adopt_classes(StoredDetector& detector, const std::vector<std::string>& classes) {
  std::vector<std::int64_t> rows;
  rows.reserve(classes.size());
  for (const std::string& name : classes)
    rows.push_back(std::ranges::find(detector.classes, name) - detector.classes.begin());
  for (auto& [name, tensor] : detector.weights.tensors) {
    if (nn::is_per_class(name))
      tensor = torch::cat({tensor, tensor.mean(0, true)}).index_select(0, torch::tensor(rows));
  }
  detector.classes = classes;
}

}  // namespace

StoredDetector starting_point(const TrainJob& job, Progress& progress) {
  const Recipe& recipe = job.recipe;
  if (job.start) {
    StoredDetector detector = read_detector(*job.start);
    adopt_classes(detector, job.classes);
    detector.size = recipe.size;
    return detector;
  }
  if (nn::is_yolo_shape(recipe.model)) return {recipe.model, job.classes, recipe.size, {}};
  return {"resnet", job.classes, recipe.size, pretrained_backbone(recipe.model, recipe.deep, progress)};
}

}  // namespace blindspot
