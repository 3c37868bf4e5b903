#pragma once

#include "models/vision/pixels.h"
#include "roles/detector.h"

namespace blindspot {

/// DETR on a ResNet. Each of its queries gives one box, of its likeliest class.
class DetrDetector : public Detector {
 public:
  /// `model` is a Hugging Face id or a folder.
  DetrDetector(const std::string& model, torch::Device device, Progress& progress);

  const std::vector<std::string>& classes() const override { return classes_; }
  int input_size() const override { return longest_edge_; }
  Predictions detect(std::span<const Picture> pictures, double min_score) override;
  std::vector<double> losses(std::span<const Picture> pictures) override;

  /// Gives the rows of `nn::Detr`.
  const Viewer& viewer() const { return viewer_; }

 private:
  std::vector<std::string> classes_;
  int longest_edge_;
  Viewer viewer_;
};

}  // namespace blindspot
