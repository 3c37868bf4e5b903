#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "dataset/image.h"
#include "models/onnx/layouts.h"
#include "models/onnx/onnx.h"

namespace blindspot::onnx {
namespace {

/// The caller knows that an object is there, so a faint instance will do if it fits the box.
constexpr double kLeastScore = 0.05, kLeastOverlap = 0.5;

class OnnxSegmenter : public Segmenter {
 public:
  OnnxSegmenter(const fs::path& file, torch::Device device)
      : session_(file, device), card_(read_card(session_)) {
    if (std::ranges::none_of(session_.outputs, [](const Port& port) { return port.shape.size() == 4; }))
      throw Error("{} gives no masks, only {}", file.string(), to_string(session_.outputs));
  }

  cv::Mat segment(const cv::Mat& image, const Box& box) override {
    const Pass pass = feed(session_, card_, image);
    const std::vector<Instance> instances = read_instances(session_, card_, pass, kLeastScore);
    const auto fit = [&](const Instance& instance) {
      const double overlap = iou(pass.in_image(instance.detection.box), box);
      return overlap >= kLeastOverlap ? overlap * instance.detection.score : 0;
    };
    cv::Mat mask = cv::Mat::zeros(image.size(), CV_8U);
    const auto best = std::ranges::max_element(instances, {}, fit);
    if (best == instances.end() || fit(*best) == 0) return mask;

    const Tensor evidence = evidence_of(*best, pass).contiguous();
    cv::Mat on_image;
    cv::resize(cv::Mat(pass.canvas, CV_32F, evidence.data_ptr())(pass.content), on_image, image.size());
    // YOLO's masks mean nothing outside their own boxes.
    const cv::Rect area = pixels_of(intersection(pass.in_image(best->detection.box), box), image.size());
    mask(area).setTo(255, on_image(area) > 0);
    return mask;
  }

 private:
  /// A map of the canvas that is positive on the instance.
  Tensor evidence_of(const Instance& instance, const Pass& pass) const {
    const std::array<std::int64_t, 2> canvas{pass.canvas.height, pass.canvas.width};
    if (instance.mask.defined() && instance.mask.dim() == 1) {
      const Tensor maps = pass.outputs[1].narrow(0, 0, 1).to(torch::kFloat32);
      return torch::upsample_bilinear2d((maps * instance.mask.view({-1, 1, 1})).sum(1, true), canvas, false);
    }
    if (instance.mask.defined() && instance.mask.sizes().equals(canvas))
      return instance.mask.to(torch::kFloat32) - 0.5;
    throw Error("{} gives {}, with no mask of the whole image for each box", session_.file.string(),
                to_string(session_.outputs));
  }

  Session session_;
  Card card_;
};

}  // namespace
}  // namespace blindspot::onnx

std::unique_ptr<blindspot::Segmenter> blindspot::onnx_segmenter(const fs::path& file, torch::Device device) {
  return std::make_unique<onnx::OnnxSegmenter>(file, device);
}
