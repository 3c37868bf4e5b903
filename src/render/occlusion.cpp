#include "render/occlusion.h"

#include <opencv2/imgproc.hpp>

#include "render/light.h"

namespace blindspot {
namespace {

/// A band across the box or a clump at its side, covering about `share` of it.
Box occluder(const Box& box, double share, Random& random) {
  const bool band = random.chance(0.35);
  const double thickness = band ? share / 2 : share + 0.2;
  const double start = band ? random.uniform(0, 1 - thickness) : random.chance(0.5) ? -0.2 : 1 - share;
  const double overhang = band ? 0.6 : 0.15;
  Box unit{start, -overhang, thickness, 1 + 2 * overhang};
  if (random.chance(0.4)) unit = {unit.y, unit.x, unit.height, unit.width};
  return unit.scaled(box.width, box.height).moved(box.x, box.y);
}

/// Pixels that show no object, stretched to `size`. Plain grey where the picture has none.
cv::Mat background_patch(const Picture& picture, cv::Size size, Random& random) {
  cv::Mat patch(size, CV_8UC3, cv::Scalar::all(random.uniform(40, 180)));
  for (int attempt = 0; attempt < 30; ++attempt) {
    const cv::Size part(cvCeil(size.width / (1 + attempt / 8.0)), cvCeil(size.height / (1 + attempt / 8.0)));
    const cv::Size room = picture.pixels.size() - part;
    const int x = random.index(room.width + 1);
    const cv::Rect area(cv::Point(x, random.index(room.height + 1)), part);
    const auto shows = [&](const Object& o) {
      return !(pixels_of(o.box, picture.pixels.size()) & area).empty();
    };
    if (std::ranges::any_of(picture.objects, shows)) continue;
    cv::resize(picture.pixels(area), patch, size);
    break;
  }
  return patch;
}

}  // namespace

void hide_objects(Picture& picture, double amount, Random& random) {
  const cv::Size size = picture.pixels.size();
  cv::Mat1f covered(size, 0.0F);
  std::vector<Box> targets;
  for (const Object& object : picture.objects) {
    if (!object.ignore && std::min(object.box.width, object.box.height) >= 10) targets.push_back(object.box);
  }
  random.shuffle(targets);
  targets.resize(cvCeil(targets.size() * (0.25 + 0.35 * amount)));
  for (const Box& target : targets) {
    const Box shape = occluder(target, random.uniform(0.15, 0.25) + 0.25 * amount, random);
    const cv::Rect area = pixels_of(shape, size);
    if (area.empty()) continue;
    cv::Mat1f alpha = clouds(area.size(), {6, 6}, random);
    for (int y = 0; y < area.height; ++y) {
      for (int x = 0; x < area.width; ++x) {
        const float inside = roundness(grown(shape, -0.08), area.x + x + 0.5, area.y + y + 0.5, 0.4F);
        alpha(y, x) = ramp(inside - 0.6F * alpha(y, x), 0.1F, 0.3F);
      }
    }
    cv::blendLinear(background_patch(picture, area.size(), random), picture.pixels(area), alpha, 1 - alpha,
                    picture.pixels(area));
    cv::Mat so_far = covered(area);
    cv::max(so_far, alpha, so_far);
  }
  for (Object& object : picture.objects) {
    const cv::Rect area = pixels_of(object.box, size);
    object.ignore |= !area.empty() && cv::mean(covered(area))[0] > 0.65;
  }
}

}  // namespace blindspot
