#include "models/detector/native_detector.h"

#include <ATen/Parallel.h>

#include "models/detector/batch.h"
#include "models/detector/suppress.h"
#include "nn/detector/loss.h"
#include "nn/detector/network.h"

namespace blindspot {
namespace {

/// The boxes of a batch of one, clipped to `frame` after scaling by `across` and `down`.
std::vector<Detection> read_boxes(const nn::Outputs& outputs, double min_score, const Box& frame,
                                  double across, double down) {
  const nn::Tensor all_scores = outputs.logits[0].sigmoid();
  const nn::Tensor likely = (all_scores.amax(1) >= min_score).nonzero().flatten();
  const nn::Tensor anchors = nn::anchors_of(outputs.grids).to(likely.device()).index_select(0, likely);
  const nn::Tensor boxes = nn::decode_boxes(outputs.sides[0].index_select(0, likely), anchors).cpu();
  const nn::Tensor scores = all_scores.index_select(0, likely).cpu();

  const auto box_of = boxes.accessor<float, 2>();
  const auto score_of = scores.accessor<float, 2>();
  std::vector<Detection> candidates;
  for (std::int64_t a = 0; a < scores.size(0); ++a) {
    const auto corners = box_of[a];
    const Box box = intersection(
        Box::from_corners(corners[0], corners[1], corners[2], corners[3]).scaled(across, down), frame);
    for (int label = 0; label < scores.size(1) && !box.empty(); ++label) {
      if (score_of[a][label] >= min_score) candidates.emplace_back(label, box, score_of[a][label]);
    }
  }
  return suppress(std::move(candidates));
}

class NativeDetector : public Detector {
 public:
  NativeDetector(StoredDetector stored, torch::Device device)
      : classes_(stored.classes),
        size_(stored.size),
        device_(device),
        network_(nn::Scope(stored.weights, device), stored.architecture, std::ssize(stored.classes)) {}

  const std::vector<std::string>& classes() const override { return classes_; }
  int input_size() const override { return size_; }

  Predictions detect(std::span<const Picture> pictures, double min_score) override {
    Predictions predictions(pictures.size());
    run_each(pictures, [&](std::size_t i, const Picture& seen, const Batch&, const nn::Outputs& outputs) {
      const cv::Size2d size = pictures[i].pixels.size();
      predictions[i] = read_boxes(outputs, min_score, {0, 0, size.width, size.height},
                                  size.width / seen.pixels.cols, size.height / seen.pixels.rows);
    });
    return predictions;
  }

  std::vector<double> losses(std::span<const Picture> pictures) override {
    std::vector<double> losses(pictures.size());
    run_each(pictures, [&](std::size_t i, const Picture&, const Batch& batch, const nn::Outputs& outputs) {
      losses[i] = nn::detection_loss(outputs, batch.targets).per_image().item<double>();
    });
    return losses;
  }

 private:
  /// A thread takes a whole picture: its maps stay in that core's cache, and its result cannot depend on
  /// which pictures came with it.
  template <typename Use>
  void run_each(std::span<const Picture> pictures, Use use) const {
    at::parallel_for(0, std::ssize(pictures), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) {
        const Picture seen = resized(pictures[i], size_);
        const Batch batch = to_batch({&seen, 1}, device_);
        use(i, seen, batch, network_(batch.images));
      }
    });
  }

  std::vector<std::string> classes_;
  int size_;
  torch::Device device_;
  nn::DetectorNetwork network_;
};

}  // namespace

std::unique_ptr<Detector> native_detector(StoredDetector stored, torch::Device device) {
  return std::make_unique<NativeDetector>(std::move(stored), device);
}

}  // namespace blindspot
