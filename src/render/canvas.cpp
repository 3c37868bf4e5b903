#include "render/canvas.h"

namespace blindspot {
namespace {

constexpr Range kArea{0.10, 0.25};

Placement propose(const Wish& wish, int side, bool may_mirror, Random& random) {
  const Box crop = grown(wish.object().box, kBuffer);
  const double area = kArea.draw(random) * wish.scale() * wish.scale();
  const cv::Size size = size_on_canvas({crop.width, crop.height}, area, side);
  const int lowest = side - size.height;
  const int highest = wish.place == Addition::Place::top ? 0 : std::min(side / 3, lowest);
  const cv::Point corner(random.index(side - size.width + 1), highest + random.index(lowest - highest + 1));
  return {wish.seed, without_buffer({corner, size}), may_mirror && random.chance(0.5)};
}

/// 255 in the box and the inner half of its buffer, falling to 0 at the buffer's edge.
cv::Mat1b kept_part(const Layer& layer) {
  const Box& box = layer.cutout.object.box;
  const auto across_buffer = [](double pixel, double from, double length) {
    const double outside = std::abs(pixel + 0.5 - from - length / 2) - length / 2 - 0.5;
    return ramp(outside / length, kBuffer, kBuffer / 2);
  };
  cv::Mat1b kept(layer.area.size());
  for (int y = 0; y < kept.rows; ++y) {
    const float down = across_buffer(layer.area.y + y, box.y, box.height);
    for (int x = 0; x < kept.cols; ++x)
      kept(y, x) = cvRound(255 * down * across_buffer(layer.area.x + x, box.x, box.width));
  }
  return kept;
}

}  // namespace

cv::Size size_on_canvas(cv::Size2d crop, double area, int side) {
  const double scale = side * std::min({std::sqrt(area / crop.area()), 1 / crop.width, 1 / crop.height});
  return {std::max(1, cvFloor(scale * crop.width)), std::max(1, cvFloor(scale * crop.height))};
}

Box without_buffer(const cv::Rect& crop) {
  return grown(Box(crop.x, crop.y, crop.width, crop.height), -kBuffer / (1 + 2 * kBuffer));
}

Canvas lay_out(const Compositor& compositor, std::span<const Wish> wishes, int side, Random& random) {
  const cv::Size size(side, side);
  Canvas canvas{cv::Mat(size, CV_8UC3, cv::Scalar::all(255)), cv::Mat1b(size, 255)};
  if (wishes.empty()) return canvas;

  const Frame frame(Picture{canvas.pixels});
  const auto draw = [&](int) { return propose(wishes[0], side, compositor.may_mirror, random); };
  const Placement first = compositor.best_fit(frame, wishes[0].addition(), {}, draw).value_or(draw(0));
  canvas.layers = cut_layers(compositor, with_companions(compositor, frame, first, wishes.subspan(1), random),
                             size, random);
  for (const Layer& layer : canvas.layers) {
    const cv::Mat1b kept = kept_part(layer);
    layer.cutout.pixels.copyTo(canvas.pixels(layer.area), kept);
    cv::Mat mask = canvas.mask(layer.area);
    cv::min(mask, 255 - kept, mask);
  }
  // The buffer of a near object may have covered a part of a far one.
  for (const Layer& layer : canvas.layers) layer.draw(canvas.pixels, layer.cutout.alpha);
  return canvas;
}

Generated restore(std::span<const Layer> layers, const cv::Mat& painting) {
  Generated made{.picture = {painting.clone()}};
  for (const Layer& layer : layers) {
    layer.draw(made.picture.pixels, layer.cutout.alpha);
    made.picture.objects.push_back(layer.cutout.object);
    made.donors.push_back(layer.source);
  }
  return made;
}

}  // namespace blindspot
