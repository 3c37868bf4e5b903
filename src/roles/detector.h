#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/progress.h"
#include "dataset/image.h"

namespace blindspot {

/// The score down to which AP looks at boxes.
inline constexpr double kScoringMinScore = 0.001;

inline constexpr std::string_view kDetectorName = "detector.safetensors";
inline constexpr std::string_view kOnnxDetectorName = "detector.onnx";

/// The file that a user means: a run's folder stands for its detector.
inline fs::path detector_file(const fs::path& path) {
  if (!fs::is_directory(path)) return path;
  const bool only_onnx = !fs::exists(path / kDetectorName) && fs::exists(path / kOnnxDetectorName);
  return path / (only_onnx ? kOnnxDetectorName : kDetectorName);
}

/// A trained detector. One thread at a time may call it.
class Detector {
 public:
  virtual ~Detector() = default;

  virtual const std::vector<std::string>& classes() const = 0;
  /// The long side, in pixels, at which it looks at an image.
  virtual int input_size() const = 0;

  /// The boxes of each picture, best first, in that picture's pixels. Labels in the pictures are not read.
  /// A picture's boxes do not depend on the others.
  virtual Predictions detect(std::span<const Picture> pictures, double min_score) = 0;

  /// Its loss on each picture, unaugmented, against that picture's labels: ATES's edge-ness.
  virtual std::vector<double> losses(std::span<const Picture> pictures) = 0;
};

/// The detector's boxes in each sample's image, in the image's own pixels, with labels that index `classes`.
/// Classes are matched by name, and boxes of any other class are left out.
Predictions detect_samples(Detector& detector, std::span<const Sample> samples,
                           std::span<const std::string> classes, double min_score, Progress& progress);

/// The detector's loss on each sample, whose labels index the detector's classes.
std::vector<double> score_samples(Detector& detector, std::span<const Sample> samples, Progress& progress);

}  // namespace blindspot
