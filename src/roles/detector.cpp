#include "roles/detector.h"

#include "core/parallel.h"
#include "dataset/image_header.h"
#include "roles/in_classes.h"

namespace blindspot {
namespace {

/// Decodes the samples a few at a time, and hands each few to `use`. They stay whole, since each kind of
/// detector has its own way of resizing.
template <typename Use>
void in_chunks(std::span<const Sample> samples, Progress& progress, std::string_view task, Use use) {
  for (std::size_t first = 0, end = 0; first < samples.size(); first = end) {
    for (std::size_t pixels = 0;
         end < std::min(samples.size(), first + kImagesAtOnce) && pixels < kPixelsAtOnce; ++end)
      pixels += static_cast<std::size_t>(samples[end].width) * samples[end].height;
    std::vector<Picture> pictures(end - first);
    parallel_for(pictures.size(), [&](std::size_t i) {
      pictures[i] = {read_image(samples[first + i].image), samples[first + i].objects};
    });
    use(pictures);
    progress.advance(task, end, samples.size());
  }
}

}  // namespace

Predictions detect_samples(Detector& detector, std::span<const Sample> samples,
                           std::span<const std::string> classes, double min_score, Progress& progress) {
  const std::vector<int> labels = labels_among(detector, classes);
  Predictions predictions;
  in_chunks(samples, progress, "Detecting", [&](const auto& pictures) {
    for (const std::vector<Detection>& found : detector.detect(pictures, min_score)) {
      std::vector<Detection>& kept = predictions.emplace_back();
      for (const auto& [label, box, score] : found) {
        if (labels[label] >= 0) kept.emplace_back(labels[label], box, score);
      }
    }
  });
  return predictions;
}

std::vector<double> score_samples(Detector& detector, std::span<const Sample> samples, Progress& progress) {
  std::vector<double> losses;
  in_chunks(samples, progress, "Scoring", [&](const auto& pictures) {
    std::ranges::copy(detector.losses(pictures), std::back_inserter(losses));
  });
  return losses;
}

}  // namespace blindspot
