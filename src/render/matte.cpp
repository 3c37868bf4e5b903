#include "render/matte.h"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "render/light.h"

namespace blindspot {
namespace {

constexpr int kCoarseSide = 56, kFineSide = 80;
constexpr int kGuideRadius = 5;
/// In squared grey levels: weaker edges than this do not move the mask.
constexpr double kGuideEpsilon = 60;

cv::Mat1f local_mean(const cv::Mat& values) {
  cv::Mat1f mean;
  cv::blur(values, mean, {2 * kGuideRadius + 1, 2 * kGuideRadius + 1});
  return mean;
}

}  // namespace

cv::Mat1b polygon_mask(const Object& object, cv::Size size, bool fine) {
  cv::Mat1b mask(size, 0);
  for (const auto& polygon : object.polygons) {
    std::vector<cv::Point> points;
    points.reserve(polygon.size());
    for (const Point& p : polygon) points.emplace_back(cvRound(p.x - 0.5), cvRound(p.y - 0.5));
    if (!points.empty()) cv::fillPoly(mask, std::vector<std::vector<cv::Point>>{points}, 255);
  }
  if (fine) cv::dilate(mask, mask, {});
  cv::GaussianBlur(mask, mask, {3, 3}, 0);
  return mask;
}

bool fills(const cv::Mat1b& mask, const Box& box) {
  return !mask.empty() && cv::boundingRect(mask).area() > 0.75 * box.area();
}

cv::Mat1b guessed_mask(const cv::Mat3b& pixels, const Box& full_box, bool fine) {
  const int side = fine ? kFineSide : kCoarseSide;
  cv::Mat small;
  cv::resize(pixels, small, {side, side}, 0, 0, cv::INTER_AREA);
  const Box box = full_box.scaled(1.0 * small.cols / pixels.cols, 1.0 * small.rows / pixels.rows);
  const cv::Rect inside = pixels_of(box, small.size()) & cv::Rect(1, 1, small.cols - 2, small.rows - 2);
  cv::Mat1b labels(small.size(), cv::GC_BGD);
  labels(inside) = cv::GC_PR_FGD;
  labels(pixels_of(grown(box, -0.3), small.size())) = cv::GC_FGD;
  cv::Mat background;
  cv::Mat foreground;
  cv::setRNGSeed(1);  // GrabCut's k-means draws from this thread's generator.
  cv::grabCut(small, labels, {}, background, foreground, 2, cv::GC_INIT_WITH_MASK);

  std::vector<cv::Point> found;
  std::vector<cv::Point> hull;
  cv::findNonZero(labels & cv::GC_FGD, found);
  cv::convexHull(found, hull);
  cv::Mat1b mask(small.size(), 0);
  cv::fillConvexPoly(mask, hull, 255);
  if (fills(mask, box)) {
    if (!fine) cv::dilate(mask, mask, {});
    cv::GaussianBlur(mask, mask, {3, 3}, 0);
  } else {
    for (int y = 0; y < mask.rows; ++y) {
      for (int x = 0; x < mask.cols; ++x)
        mask(y, x) = 255 * roundness(grown(box, 0.04), x + 0.5, y + 0.5, 0.2F);
    }
  }
  cv::resize(mask, mask, pixels.size());
  return mask;
}

cv::Mat1b snapped(const cv::Mat1b& mask, const cv::Mat3b& pixels) {
  cv::Mat guide;
  cv::cvtColor(pixels, guide, cv::COLOR_BGR2GRAY);
  guide.convertTo(guide, CV_32F);
  const cv::Mat1f rough = mask;
  const cv::Mat1f guide_mean = local_mean(guide);
  const cv::Mat1f rough_mean = local_mean(rough);
  const cv::Mat variance = local_mean(guide.mul(guide)) - guide_mean.mul(guide_mean);
  const cv::Mat slope =
      (local_mean(guide.mul(rough)) - guide_mean.mul(rough_mean)) / (variance + kGuideEpsilon);
  const cv::Mat smooth = local_mean(slope).mul(guide) + local_mean(rough_mean - slope.mul(guide_mean));
  // The filter leaves a haze on both sides of the edge, through which the object would not be itself.
  cv::Mat1b result;
  smooth.convertTo(result, CV_8U, 2, -102);
  return result;
}

}  // namespace blindspot
