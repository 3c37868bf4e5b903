#include "models/detector/photometric.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {

void jitter(cv::Mat& pixels, bool recolour, Random& random) {
  cv::Matx33d change = cv::Matx33d::eye();
  if (recolour) {
    // Hue turns about the grey axis, and saturation is the distance from it.
    const cv::Matx33d grey = cv::Matx33d::all(1.0 / 3);
    const cv::Matx33d quarter_turn = cv::Matx33d(0, -1, 1, 1, 0, -1, -1, 1, 0) * std::numbers::inv_sqrt3;
    const double hue = random.uniform(-0.1, 0.1);
    change =
        grey + ((change - grey) * std::cos(hue) + quarter_turn * std::sin(hue)) * random.uniform(0.3, 1.7);
  }
  cv::transform(pixels, pixels, change * random.uniform(0.6, 1.4));
}

void jitter_heavily(cv::Mat& pixels, bool recolour, Random& random) {
  const double gamma = random.log_uniform(0.6, 2.2);
  const double gain = random.log_uniform(0.3, 1.2);
  const double lift = random.uniform(0, 0.25);
  cv::Mat3b curves(1, 256);
  for (int channel = 0; channel < 3; ++channel) {
    const double cast = recolour ? random.log_uniform(0.75, 1.33) : 1;
    for (int level = 0; level < 256; ++level) {
      curves(level)[channel] =
          cv::saturate_cast<uchar>(255 * cast * (lift + gain * std::pow(level / 255.0, gamma)));
    }
  }
  cv::LUT(pixels, curves, pixels);
  cv::GaussianBlur(pixels, pixels, {}, random.uniform(0.2, 1.5), 0, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);

  cv::Mat noise(pixels.size(), CV_16SC3);
  cv::RNG(random.bits())
      .fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(random.uniform(0, 12)));
  cv::add(pixels, noise, pixels, cv::noArray(), CV_8U);
}

}  // namespace blindspot
