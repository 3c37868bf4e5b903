#include "core/error.h"
#include "models/detector/suppress.h"
#include "models/onnx/layouts.h"
#include "models/onnx/onnx.h"
#include "roles/mismatch.h"
#include "roles/onnx_files.h"

namespace blindspot::onnx {
namespace {

/// Ultralytics' default.
constexpr double kYoloMaxOverlap = 0.7;

class OnnxDetector : public Detector {
 public:
  OnnxDetector(const fs::path& file, torch::Device device)
      : session_(file, device), card_(read_card(session_)) {
    std::map<std::string, int> label_named;
    for (const auto& [number, name] : card_.names) {
      // What DETR and torchvision call the numbers that stand for no class.
      if (name == "N/A" || name == "__background__") continue;
      const auto [entry, is_new] = label_named.emplace(name, classes_.size());
      if (is_new) classes_.push_back(name);
      labels_[number] = entry->second;
    }
    if (classes_.empty()) {
      throw Error("{} does not name its classes; write them by number in {}, as `names: {{1: car, 2: bus}}`",
                  file.string(), card_file(file).string());
    }
  }

  const std::vector<std::string>& classes() const override { return classes_; }
  int input_size() const override { return std::max(card_.size.width, card_.size.height); }

  Predictions detect(std::span<const Picture> pictures, double min_score) override {
    Predictions predictions;
    for (const Picture& picture : pictures) predictions.push_back(find(picture.pixels, min_score));
    return predictions;
  }

  std::vector<double> losses(std::span<const Picture> pictures) override {
    return mismatches(*this, pictures);
  }

 private:
  std::vector<Detection> find(const cv::Mat& image, double min_score) const {
    const Pass pass = feed(session_, card_, image);
    std::vector<Detection> found;
    for (const Instance& instance : read_instances(session_, card_, pass, min_score))
      found.push_back(instance.detection);
    if (card_.layout == Layout::anchors) found = suppress(std::move(found), kYoloMaxOverlap);

    std::vector<Detection> kept;
    for (const auto& [number, box, score] : found) {
      if (number >= card_.class_count()) {
        throw Error("{} finds an object of class {}, but its names end at {}", session_.file.string(), number,
                    card_.class_count() - 1);
      }
      const Box within = pass.in_image(box);
      if (labels_.contains(number) && !within.empty()) kept.emplace_back(labels_.at(number), within, score);
    }
    std::ranges::stable_sort(kept, std::greater(), &Detection::score);
    return kept;
  }

  Session session_;
  Card card_;
  std::vector<std::string> classes_;
  std::map<int, int> labels_;  ///< From the model's numbers to places in `classes_`.
};

}  // namespace
}  // namespace blindspot::onnx

std::unique_ptr<blindspot::Detector> blindspot::onnx_detector(const fs::path& file, torch::Device device) {
  return std::make_unique<onnx::OnnxDetector>(file, device);
}
