#include "render/donors.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "dataset/image.h"
#include "render/layout.h"
#include "render/light.h"

namespace blindspot {
namespace {

constexpr std::size_t kPerClass = 200;
constexpr int kPerImage = 4;
constexpr std::size_t kCacheBytes = 128 << 20;
constexpr double kMargin = 0.15;
constexpr int kGrabCutSide = 56;

bool can_give(const Sample& sample, const Object& object, int max_side) {
  const double shrink = std::min(1.0, 1.0 * max_side / std::max(sample.width, sample.height));
  if (object.ignore || std::min(object.box.width, object.box.height) * shrink < 12) return false;
  if (touches_edge(object.box, sample.width, sample.height)) return false;
  for (const char* flag : {"truncated", "occluded"}) {
    const auto found = object.attributes.find(flag);
    if (found != object.attributes.end() && (found->second == "1" || found->second == "true")) return false;
  }
  // A small neighbour inside the box would be pasted along, with no label.
  return std::ranges::none_of(sample.objects, [&](const Object& other) {
    const double shared = intersection(object.box, other.box).area();
    return &other != &object && (shared > 0.1 * object.box.area() || shared > 0.3 * other.box.area());
  });
}

cv::Mat1b polygon_mask(const Object& object, cv::Size size) {
  cv::Mat1b mask(size, 0);
  for (const auto& polygon : object.polygons) {
    std::vector<cv::Point> points;
    points.reserve(polygon.size());
    for (const Point& p : polygon) points.emplace_back(cvRound(p.x - 0.5), cvRound(p.y - 0.5));
    if (!points.empty()) cv::fillPoly(mask, std::vector<std::vector<cv::Point>>{points}, 255);
  }
  cv::GaussianBlur(mask, mask, {3, 3}, 0);
  return mask;
}

/// The convex hull of what GrabCut finds, or a rounded box where that does not reach the box's sides.
cv::Mat1b guessed_mask(const cv::Mat3b& pixels, const Box& full_box) {
  cv::Mat small;
  cv::resize(pixels, small, {kGrabCutSide, kGrabCutSide}, 0, 0, cv::INTER_AREA);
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
  if (cv::boundingRect(hull).area() > 0.75 * box.area()) {
    cv::fillConvexPoly(mask, hull, 255);
    cv::dilate(mask, mask, {});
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

Cutout cut_out(const Sample& donor, int max_side) {
  Picture picture = load_picture(donor, max_side);
  Object& object = picture.objects.front();
  if (pixels_of(object.box, picture.pixels.size()).empty()) {
    throw Error("{} is smaller than its labels say", donor.image.string());
  }
  const cv::Rect crop = pixels_of(grown(object.box, kMargin), picture.pixels.size());
  object.box = object.box.moved(-crop.x, -crop.y);
  for (auto& polygon : object.polygons) {
    for (Point& p : polygon) p = {p.x - crop.x, p.y - crop.y};
  }
  const cv::Mat3b pixels = picture.pixels(crop).clone();
  return {pixels,
          object.polygons.empty() ? guessed_mask(pixels, object.box) : polygon_mask(object, crop.size()),
          object};
}

}  // namespace

Donors::Donors(std::span<const Sample> train, std::size_t class_count, int max_side)
    : by_label_(class_count), max_side_(max_side) {
  std::vector<std::size_t> order(train.size());
  std::iota(order.begin(), order.end(), 0);
  Random(0).shuffle(order);
  for (const std::size_t index : order) {
    const Sample& sample = train[index];
    std::map<int, int> given;
    for (const Object& object : sample.objects) {
      std::vector<Sample>& donors = by_label_.at(object.label);
      if (donors.size() == kPerClass || given[object.label] == kPerImage ||
          !can_give(sample, object, max_side))
        continue;
      ++given[object.label];
      donors.push_back({.image = sample.image,
                        .name = sample.name,
                        .width = sample.width,
                        .height = sample.height,
                        .objects = {object}});
    }
  }
}

std::shared_ptr<const Cutout> Donors::cut(const Sample& donor) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = cache_.find(&donor); found != cache_.end()) return found->second;
  }
  auto cutout = std::make_shared<const Cutout>(cut_out(donor, max_side_));
  const std::scoped_lock lock(mutex_);
  if (cached_bytes_ < kCacheBytes && cache_.emplace(&donor, cutout).second)
    cached_bytes_ += 4 * cutout->pixels.total();
  return cutout;
}

}  // namespace blindspot
