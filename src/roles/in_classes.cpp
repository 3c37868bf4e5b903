#include "roles/in_classes.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "dataset/text.h"
#include "roles/mismatch.h"

namespace blindspot {
namespace {

class Relabelled : public Detector {
 public:
  Relabelled(std::unique_ptr<Detector> inner, std::vector<std::string> classes)
      : inner_(std::move(inner)), classes_(std::move(classes)), labels_(labels_among(*inner_, classes_)) {}

  const std::vector<std::string>& classes() const override { return classes_; }
  int input_size() const override { return inner_->input_size(); }

  Predictions detect(std::span<const Picture> pictures, double min_score) override {
    Predictions predictions = inner_->detect(pictures, min_score);
    for (std::vector<Detection>& found : predictions) {
      for (Detection& detection : found) detection.label = labels_[detection.label];
      std::erase_if(found, [](const Detection& detection) { return detection.label < 0; });
    }
    return predictions;
  }

  std::vector<double> losses(std::span<const Picture> pictures) override {
    return mismatches(*this, pictures);
  }

 private:
  std::unique_ptr<Detector> inner_;
  std::vector<std::string> classes_;
  std::vector<int> labels_;
};

}  // namespace

std::vector<int> labels_among(const Detector& detector, std::span<const std::string> classes) {
  std::vector<int> labels;
  for (const std::string& name : detector.classes()) {
    auto found = std::ranges::find(classes, name);
    if (found == classes.end()) found = std::ranges::find(classes, folded(name), folded);
    labels.push_back(found == classes.end() ? -1 : found - classes.begin());
  }
  if (std::ranges::count(labels, -1) == std::ssize(labels)) {
    throw Error("the detector knows {}, and the dataset has none of those classes",
                fmt::join(detector.classes(), ", "));
  }
  return labels;
}

std::unique_ptr<Detector> in_classes(std::unique_ptr<Detector> detector,
                                     const std::vector<std::string>& classes) {
  if (detector->classes() == classes) return detector;
  return std::make_unique<Relabelled>(std::move(detector), classes);
}

}  // namespace blindspot
