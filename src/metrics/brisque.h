#pragma once

#include <opencv2/core.hpp>
#include <optional>

#include "core/files.h"

namespace blindspot {

/// BRISQUE (Mittal et al., 2012): how far an image's local statistics are from those of undistorted photos.
class Brisque {
 public:
  /// `folder` holds the regression as its authors publish it: libsvm's `allmodel` and `allrange`. Without
  /// one, OpenCV's is used, which was fitted to the same ratings.
  explicit Brisque(const std::optional<fs::path>& folder = {});

  /// Of 8-bit BGR pixels: about 0 for a flawless photo and 100 for a ruined one. Any thread may call it.
  double score(const cv::Mat& pixels) const;

 private:
  void read_libsvm(const fs::path& folder);
  void read_opencv(const fs::path& folder);

  bool authors_;       ///< Each model was fitted with its own way to halve and to pad an image.
  cv::Mat1d ranges_;   ///< Each feature's least value, and below it its greatest.
  cv::Mat1d vectors_;  ///< One a row.
  std::vector<double> weights_;
  double gamma_ = 0;
  double rho_ = 0;
};

}  // namespace blindspot
