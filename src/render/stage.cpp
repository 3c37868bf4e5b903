#include "render/stage.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {

Colour Stage::white_balance(double warmth, double spread) const {
  warmth += random.normal(0, spread);
  const Colour colour(std::exp(-warmth), std::exp(random.normal(0, spread / 2)), std::exp(warmth));
  return cast(colour / luminance(colour));
}

float Stage::brightness() const {
  const cv::Scalar mean = cv::mean(light);
  return std::max(1e-4F, luminance(Colour(mean[0], mean[1], mean[2])));
}

cv::Mat1f Stage::object_mask() const {
  cv::Mat1f mask(cv::Size(cvCeil(light.cols / 4.0), cvCeil(light.rows / 4.0)), 0.0F);
  for (const Object& object : objects) {
    const Box box = object.box.scaled(1.0 * mask.cols / light.cols, 1.0 * mask.rows / light.rows);
    const cv::Rect area = pixels_of(grown(box, 0.15), mask.size());
    for (int y = area.y; y < area.br().y; ++y) {
      for (int x = area.x; x < area.br().x; ++x)
        mask(y, x) = std::max(mask(y, x), roundness(box, x + 0.5, y + 0.5, 0.5F));
    }
  }
  cv::resize(mask, mask, size());
  return mask;
}

}  // namespace blindspot
