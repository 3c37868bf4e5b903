#include "models/detector/native_detector.h"

#include "models/detector/batch.h"
#include "models/detector/suppress.h"
#include "models/detector/tiles.h"
#include "nn/detector/loss.h"
#include "nn/detector/network.h"
#include "nn/parallel.h"
#include "roles/sizes.h"

namespace blindspot {
namespace {

/// The boxes of a batch of one, clipped to `frame` after scaling by `across` and `down`.
std::vector<Detection> read_boxes(const nn::Outputs& outputs, double min_score, const Box& frame,
                                  double across, double down) {
  const nn::Tensor all_scores = outputs.logits[0].sigmoid();
  const nn::Tensor likely = (all_scores.amax(1) >= min_score).nonzero().flatten();
  const nn::Tensor anchors = nn::anchors_of(outputs.grids, torch::kCPU).index_select(0, likely);
  const nn::Tensor boxes = nn::decode_boxes(outputs.sides[0].index_select(0, likely), anchors);
  const nn::Tensor scores = all_scores.index_select(0, likely);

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
  const double tiles = frame.area() / (across * down * kTileSide * kTileSide);
  return suppress(std::move(candidates), kMaxOverlap,
                  kMaxBoxes * std::max<std::size_t>(1, std::lround(tiles)));
}

/// Half a window is all that training showed around an object. No box reaches further than the last bin.
int margin_for(int window) {
  return 32 * std::clamp<int>(window / 64, 2, nn::kBins - 1);
}

class NativeDetector : public Detector {
 public:
  NativeDetector(StoredDetector stored, torch::Device device)
      : classes_(stored.classes),
        size_(stored.size),
        margin_(margin_for(stored.window)),
        device_(device),
        network_(nn::Scope(stored.weights, device), stored.architecture, std::ssize(stored.classes)) {}

  const std::vector<std::string>& classes() const override { return classes_; }
  int input_size() const override { return size_; }

  Predictions detect(std::span<const Picture> pictures, double min_score) override {
    Predictions predictions(pictures.size());
    run_each(pictures,
             [&](std::size_t i, const Picture& seen, const nn::Tensor&, const nn::Outputs& outputs) {
               const cv::Size2d size = pictures[i].pixels.size();
               predictions[i] = read_boxes(outputs, min_score, {0, 0, size.width, size.height},
                                           size.width / seen.pixels.cols, size.height / seen.pixels.rows);
             });
    return predictions;
  }

  std::vector<double> losses(std::span<const Picture> pictures) override {
    std::vector<double> losses(pictures.size());
    run_each(pictures,
             [&](std::size_t i, const Picture&, const nn::Tensor& targets, const nn::Outputs& outputs) {
               losses[i] = nn::detection_loss(outputs, targets).per_image().item<double>();
             });
    return losses;
  }

 private:
  /// On the CPU a thread takes a whole picture, whose maps then stay in that core's cache. A GPU takes each
  /// run of pictures of one size. Tiled pictures go one by one. Either way, `use` gets one picture's outputs,
  /// on the CPU.
  template <typename Use>
  void run_each(std::span<const Picture> pictures, Use use) const {
    std::vector<Picture> seen(pictures.size());
    nn::for_each_index(seen.size(), [&](std::size_t i) { seen[i] = resized(pictures[i], size_); });
    const auto run = [&](std::size_t first, std::size_t count) {
      const Batch batch = to_batch(std::span(seen).subspan(first, count), device_);
      const nn::Outputs outputs =
          look_in_tiles(batch.bytes, kTileSide, margin_, [&](const nn::Tensor& bytes) {
            const nn::Outputs found = network_(to_images(bytes.to(device_, /*non_blocking=*/true)));
            return nn::Outputs{found.sides.cpu(), found.logits.cpu(), found.grids};
          });
      nn::for_each_index(count, [&](std::size_t i) {
        const auto own = [&](const nn::Tensor& all) { return all.narrow(0, i, 1); };
        use(first + i, seen[first + i], own(batch.targets),
            {own(outputs.sides), own(outputs.logits), outputs.grids});
      });
    };
    if (size_ > kTileSide) {
      for (std::size_t i = 0; i < seen.size(); ++i) run(i, 1);
      return;
    }
    if (device_.is_cpu()) return nn::for_each_index(seen.size(), [&](std::size_t i) { run(i, 1); });
    for (std::size_t first = 0, end = 0; first < seen.size(); first = end) {
      while (end < seen.size() && padded_size(seen[end]) == padded_size(seen[first])) ++end;
      run(first, end - first);
    }
  }

  std::vector<std::string> classes_;
  int size_;
  int margin_;
  torch::Device device_;
  nn::DetectorNetwork network_;
};

}  // namespace

std::unique_ptr<Detector> native_detector(StoredDetector stored, torch::Device device) {
  return std::make_unique<NativeDetector>(std::move(stored), device);
}

}  // namespace blindspot
