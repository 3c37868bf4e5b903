#include "render/layout.h"

#include <cmath>
#include <opencv2/core.hpp>

#include "core/random.h"

namespace blindspot {
namespace {

constexpr std::size_t kMaxBoxes = 4096;
constexpr std::size_t kFewestForPerspective = 30;

std::vector<Box> select_boxes(std::span<const Sample> samples) {
  std::vector<Box> boxes;
  Random random(0);
  std::size_t seen = 0;
  for (const Sample& sample : samples) {
    for (const Object& object : sample.objects) {
      if (object.ignore || object.box.empty() || touches_edge(object.box, sample.width, sample.height))
        continue;
      const Box box = object.box.scaled(1.0 / sample.width, 1.0 / sample.height);
      const std::size_t slot = random.index(++seen);
      if (boxes.size() < kMaxBoxes) {
        boxes.push_back(box);
      } else if (slot < kMaxBoxes) {
        boxes[slot] = box;
      }
    }
  }
  return boxes;
}

/// On flat ground, an object's size is in proportion to how far below the horizon its foot is.
std::optional<double> find_horizon(std::span<const Box> boxes) {
  cv::Mat1d points(0, 2);
  for (const Box& box : boxes) points.push_back(cv::Mat1d({1, 2}, {box.bottom(), std::sqrt(box.area())}));
  cv::Mat1d covariance;
  cv::Mat1d mean;
  cv::calcCovarMatrix(points, covariance, mean, cv::COVAR_NORMAL | cv::COVAR_ROWS, CV_64F);
  const double correlation = covariance(0, 1) / std::sqrt(covariance(0, 0) * covariance(1, 1));
  if (!(correlation > 0.6)) return std::nullopt;
  const double horizon = mean(0) - mean(1) * covariance(0, 0) / covariance(0, 1);
  return horizon > -1 && horizon < 0.75 ? std::optional(horizon) : std::nullopt;
}

std::optional<double> find_vanishing_x(std::span<const Box> smallest_first) {
  const auto centres = [](std::span<const Box> boxes) {
    std::vector<double> xs;
    for (const Box& box : boxes) xs.push_back(box.centre_x());
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(xs, mean, deviation);
    return std::pair(mean[0], deviation[0]);
  };
  const auto [middle, far_spread] = centres(smallest_first.first(smallest_first.size() / 5));
  const double near_spread = centres(smallest_first.last(smallest_first.size() / 5)).second;
  return far_spread < 0.12 && far_spread < 0.6 * near_spread ? std::optional(middle) : std::nullopt;
}

}  // namespace

bool touches_edge(const Box& box, double width, double height) {
  const double margin = std::max(1.5, 0.004 * std::max(width, height));
  return box.x < margin || box.y < margin || box.right() > width - margin || box.bottom() > height - margin;
}

Layout find_layout(std::span<const Sample> samples) {
  Layout layout{.boxes = select_boxes(samples)};
  std::vector<Box>& boxes = layout.boxes;
  if (boxes.empty()) return layout;
  std::ranges::stable_sort(boxes, {}, &Box::area);
  layout.small_size = std::sqrt(boxes[boxes.size() / 20].area());
  layout.median_size = std::sqrt(boxes[boxes.size() / 2].area());
  if (boxes.size() >= kFewestForPerspective) layout.horizon = find_horizon(boxes);
  if (layout.horizon) layout.vanishing_x = find_vanishing_x(boxes);
  return layout;
}

}  // namespace blindspot
