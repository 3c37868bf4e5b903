#include "metrics/flaws.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

constexpr int kSide = 128;
constexpr int kCell = 8;
/// Any picture is like itself when shifted by less than this.
constexpr int kLeastShift = kSide / 10;
/// In grey levels.
constexpr int kLeastStep = 6;
/// Bars along the edges are no seam.
constexpr double kEdgeShare = 0.03;

cv::Mat1b grey_of(const cv::Mat& pixels) {
  cv::Mat1b grey;
  cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
  return grey;
}

cv::Mat1b thumbnail(const cv::Mat& pixels) {
  cv::Mat1b small;
  cv::resize(grey_of(pixels), small, {kSide, kSide}, 0, 0, cv::INTER_AREA);
  return small;
}

double longest_level_seam(const cv::Mat1b& grey) {
  const int margin = std::max(4, cvRound(kEdgeShare * grey.rows));
  int longest = 0;
  for (int y = margin; y < grey.rows - margin; ++y) {
    int length = 0;
    for (int x = 0; x < grey.cols; ++x) {
      const auto step = [&](int row) { return std::abs(grey(row + 1, x) - grey(row - 1, x)); };
      length += step(y) > kLeastStep + step(y - 2) / 2 + step(y + 2) / 2;
    }
    longest = std::max(longest, length);
  }
  return 1.0 * longest / grey.cols;
}

}  // namespace

double flatness(const cv::Mat& pixels) {
  cv::Mat spread;
  cv::morphologyEx(thumbnail(pixels), spread, cv::MORPH_GRADIENT, cv::Mat1b(kCell, kCell, 1));
  return cv::mean(spread <= 2)[0] / 255;
}

double repetition(const cv::Mat& pixels) {
  // This derivative is blind to level and upright lines, which match themselves all along.
  cv::Mat1f detail;
  cv::Sobel(thumbnail(pixels), detail, CV_32F, 1, 1, 5);
  cv::Mat spectrum;
  cv::dft(detail, spectrum);
  cv::mulSpectrums(spectrum, spectrum, spectrum, 0, /*conjB=*/true);
  cv::Mat1f matches;
  cv::idft(spectrum, matches, cv::DFT_REAL_OUTPUT);
  float best = 0;
  for (int y = 0; y <= kSide / 2; ++y) {
    for (int x = 0; x < kSide; ++x) {
      if (std::max(y, std::min(x, kSide - x)) >= kLeastShift) best = std::max(best, matches(y, x));
    }
  }
  return best / std::max(matches(0, 0), 1.0F);
}

double longest_seam(const cv::Mat& pixels) {
  const cv::Mat1b grey = grey_of(pixels);
  return std::max(longest_level_seam(grey), longest_level_seam(grey.t()));
}

}  // namespace blindspot
