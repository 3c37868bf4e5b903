#include "render/tones.h"

#include <cmath>
#include <numeric>

namespace blindspot {
namespace {

constexpr int kSteps = std::tuple_size_v<Tones::value_type> - 1;

/// For each channel and level, the share of pixels that are no brighter.
std::array<std::array<double, 256>, 3> shares_up_to(const cv::Mat3b& pixels) {
  std::array<std::array<double, 256>, 3> shares{};
  for (const cv::Vec3b& pixel : pixels) {
    for (int channel = 0; channel < 3; ++channel) ++shares[channel][pixel[channel]];
  }
  for (auto& levels : shares) {
    double count = 0;
    for (double& level : levels) level = (count += level) / pixels.total();
  }
  return shares;
}

}  // namespace

Tones tones_of(const cv::Mat3b& pixels) {
  const auto shares = shares_up_to(pixels);
  Tones tones{};
  for (int channel = 0; channel < 3; ++channel) {
    for (int step = 0; step <= kSteps; ++step) {
      // The ends leave out a few pixels, such as a clock's digits.
      const double share = std::clamp(1.0 * step / kSteps, 0.002, 0.998);
      tones[channel][step] = std::ranges::lower_bound(shares[channel], share) - shares[channel].begin();
    }
  }
  return tones;
}

void match_tones(cv::Mat& pixels, const Tones& wanted, double amount, bool may_recolour) {
  const auto shares = shares_up_to(pixels);
  cv::Mat3b curves(1, 256);
  for (int channel = 0; channel < 3; ++channel) {
    const int model = may_recolour ? channel : 1;
    for (int level = 0; level < 256; ++level) {
      const double place =
          kSteps * std::midpoint(level > 0 ? shares[model][level - 1] : 0, shares[model][level]);
      const int step = std::min<int>(place, kSteps - 1);
      const double matched = std::lerp(wanted[model][step], wanted[model][step + 1], place - step);
      curves(level)[channel] = cv::saturate_cast<uchar>(std::lerp(level, matched, amount));
    }
  }
  cv::LUT(pixels, curves, pixels);
}

}  // namespace blindspot
