#include "render/geometry.h"

#include <functional>
#include <opencv2/imgproc.hpp>

#include "render/light.h"

namespace blindspot {
namespace {

using Polygon = std::vector<Point>;
using Mapping = std::function<Point(Point)>;

constexpr double kLeastInFrame = 0.35;
constexpr double kFisheyeStillRadius = 0.7;

Box whole(cv::Size size) {
  return {0, 0, 1.0 * size.width, 1.0 * size.height};
}

Polygon corners(const Box& b) {
  return {{b.x, b.y}, {b.right(), b.y}, {b.right(), b.bottom()}, {b.x, b.bottom()}};
}

Point between(Point a, Point b, double t) {
  return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t)};
}

/// Sutherland and Hodgman's clipping, one edge of the picture at a time.
Polygon clipped(Polygon polygon, cv::Size size) {
  for (const cv::Vec3d& edge : {cv::Vec3d(1, 0, 0), cv::Vec3d(0, 1, 0), cv::Vec3d(-1, 0, size.width),
                                cv::Vec3d(0, -1, size.height)}) {
    Polygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Point a = polygon[i];
      const Point b = polygon[(i + 1) % polygon.size()];
      const double depth_a = edge.dot({a.x, a.y, 1});
      const double depth_b = edge.dot({b.x, b.y, 1});
      if (depth_a >= 0) kept.push_back(a);
      if ((depth_a >= 0) != (depth_b >= 0)) kept.push_back(between(a, b, depth_a / (depth_a - depth_b)));
    }
    polygon = std::move(kept);
  }
  return polygon;
}

/// Where the mapping bends lines, edges are followed in steps of a few pixels.
Polygon mapped(const Polygon& polygon, const Mapping& mapping, bool bends) {
  Polygon result;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point a = polygon[i];
    const Point b = polygon[(i + 1) % polygon.size()];
    const int steps = bends ? std::clamp(std::hypot(b.x - a.x, b.y - a.y) / 8, 1.0, 256.0) : 1;
    for (int step = 0; step < steps; ++step) result.push_back(mapping(between(a, b, 1.0 * step / steps)));
  }
  return result;
}

void move_labels(std::vector<Object>& objects, cv::Size size, const Mapping& mapping, bool bends = false) {
  for (Object& object : objects) {
    const Polygon outline = mapped(corners(object.box), mapping, bends);
    const Box uncut = bounds_of({outline});
    const bool cut = intersection(uncut, whole(size)).area() < uncut.area() * (1 - 1e-9);
    for (Polygon& polygon : object.polygons) polygon = clipped(mapped(polygon, mapping, bends), size);
    // A polygon knows where the object ends in a box that is cut or bent. Otherwise the stated box stands.
    const bool by_polygons = !object.polygons.empty() && (cut || bends);
    const Box box = intersection(
        bounds_of(by_polygons ? object.polygons : std::vector<Polygon>{clipped(outline, size)}), whole(size));
    std::erase_if(object.polygons, [](const Polygon& polygon) { return polygon.size() < 3; });
    if (object.area && !object.box.empty()) *object.area *= box.area() / object.box.area();
    object.ignore |= cut && box.area() < kLeastInFrame * uncut.area();
    object.box = box;
  }
  std::erase_if(objects, [](const Object& object) { return object.box.empty(); });
}

/// Moves the labels as the pixels moved when what filled `from` was made to fill `to`.
void move_labels(Frame& frame, const Box& from, const Box& to) {
  const Mapping mapping = [&](Point p) {
    return Point{to.x + (p.x - from.x) * to.width / from.width,
                 to.y + (p.y - from.y) * to.height / from.height};
  };
  move_labels(frame.picture.objects, frame.picture.pixels.size(), mapping);
  frame.source = bounds_of({mapped(corners(frame.source), mapping, false)});
}

Box to_box(const cv::Rect& rect) {
  return whole(rect.size()).moved(rect.x, rect.y);
}

cv::Mat blurred_background(const Picture& picture) {
  cv::Mat background = picture.pixels.clone();
  cv::Mat1b open(background.size(), 255);
  for (const Object& object : picture.objects) open(pixels_of(object.box, open.size())) = 0;
  background.setTo(cv::countNonZero(open) > 0 ? cv::mean(background, open) : cv::mean(background), ~open);
  cv::resize(background, background, {8, 8}, 0, 0, cv::INTER_AREA);
  cv::resize(background, background, open.size(), 0, 0, cv::INTER_CUBIC);
  return background;
}

}  // namespace

Frame::Frame(Picture whole_picture)
    : picture(std::move(whole_picture)), source(whole(picture.pixels.size())) {}

Point Frame::locate(Point share) const {
  return {source.x + (mirrored ? 1 - share.x : share.x) * source.width, source.y + share.y * source.height};
}

void mirror(Frame& frame) {
  cv::Mat& pixels = frame.picture.pixels;
  cv::flip(pixels, pixels, 1);
  move_labels(frame, whole(pixels.size()), whole(pixels.size()).scaled(-1, 1).moved(pixels.cols, 0));
  frame.mirrored = !frame.mirrored;
}

void zoom_out(Frame& frame, double scale, Point anchor) {
  const cv::Size size = frame.picture.pixels.size();
  const cv::Size small(cvCeil(size.width * scale), cvCeil(size.height * scale));
  const cv::Rect place({cvRound(anchor.x * (size - small).width), cvRound(anchor.y * (size - small).height)},
                       small);
  const cv::Mat canvas = blurred_background(frame.picture);
  cv::resize(frame.picture.pixels, canvas(place), small, 0, 0, cv::INTER_AREA);
  frame.picture.pixels = canvas;
  move_labels(frame, whole(size), to_box(place));
}

void zoom_in(Frame& frame, double scale, Random& random) {
  const cv::Size size = frame.picture.pixels.size();
  std::vector<Box> subjects;
  for (const Object& object : frame.picture.objects) {
    if (!object.ignore && !object.box.empty()) subjects.push_back(object.box);
  }
  const Box subject = subjects.empty() ? grown(whole(size), -0.45) : random.pick(subjects);
  scale = std::clamp(1.1 * std::min(size.width / subject.width, size.height / subject.height), 1.0, scale);
  const cv::Size part(cvCeil(size.width / scale), cvCeil(size.height / scale));
  const int x = cvRound(std::lerp(subject.right() - part.width, subject.x, random.uniform()));
  const int y = cvRound(std::lerp(subject.bottom() - part.height, subject.y, random.uniform()));
  const cv::Rect window({std::clamp(x, 0, (size - part).width), std::clamp(y, 0, (size - part).height)},
                        part);
  cv::resize(frame.picture.pixels(window).clone(), frame.picture.pixels, size, 0, 0, cv::INTER_CUBIC);
  move_labels(frame, to_box(window), whole(size));
}

Fisheye::Fisheye(cv::Size size, double k) : size_(size), k_(k), map_(size) {
  const cv::Vec2f centre((size.width - 1) / 2.0F, (size.height - 1) / 2.0F);
  const float per_squared_pixel = 4 * k / (std::pow(size.width, 2) + std::pow(size.height, 2));
  const float zoom = 1 / (1 + k * kFisheyeStillRadius * kFisheyeStillRadius);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const cv::Vec2f offset = cv::Vec2f(x, y) - centre;
      map_(y, x) = centre + offset * (zoom * (1 + per_squared_pixel * offset.dot(offset)));
    }
  }
}

cv::Mat Fisheye::bend(const cv::Mat& pixels) const {
  cv::Mat bent;
  cv::remap(pixels, bent, map_, cv::noArray(), cv::INTER_LINEAR);
  return bent;
}

void Fisheye::bend(std::vector<Object>& objects) const {
  const Point centre{size_.width / 2.0, size_.height / 2.0};
  const double widening = 1 + k_ * kFisheyeStillRadius * kFisheyeStillRadius;
  const Mapping mapping = [&](Point p) {
    const double from = std::hypot(p.x - centre.x, p.y - centre.y) / std::hypot(centre.x, centre.y);
    double r = from;  // Newton's method on the map's cubic.
    for (int i = 0; i < 6; ++i) r -= (r * (1 + k_ * r * r) - from * widening) / (1 + 3 * k_ * r * r);
    return from > 0 ? between(centre, p, r / from) : p;
  };
  move_labels(objects, size_, mapping, true);
}

}  // namespace blindspot
