#include "render/staging.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

constexpr Range kCompanionScale{0.45, 1.15};
constexpr double kMostOverlap = 0.2;

}  // namespace

double Wish::scale() const {
  constexpr std::array kScales{1.0, 0.5, 1.3};
  return kScales.at(static_cast<std::size_t>(size));
}

std::vector<Placement> with_companions(const Compositor& compositor, const Frame& frame,
                                       const Placement& first, std::span<const Wish> others, Random& random) {
  const double horizon = horizon_behind(first.box);
  std::vector<Placement> placements{first};
  std::vector<Box> taken{first.box};
  for (const Wish& wish : others) {
    const Box& own = wish.object().box;
    const auto placement = compositor.best_fit(frame, wish.addition(), taken, [&](int) {
      const double nearness = kCompanionScale.draw(random);
      // Heights say more of distance than widths, which change as an object turns.
      const double scale =
          nearness * std::sqrt(first.box.height / own.height * std::sqrt(first.box.area() / own.area()));
      const double foot = std::lerp(horizon, first.box.bottom(), nearness);
      const double left = random.uniform() * (frame.picture.pixels.cols - scale * own.width);
      const Box box{left, foot - scale * own.height, scale * own.width, scale * own.height};
      const bool clear = std::ranges::all_of(taken, [&](const Box& other) {
        return intersection(box, other).area() <= kMostOverlap * std::min(box.area(), other.area());
      });
      return Placement{wish.seed, clear ? box : Box{}, compositor.may_mirror && random.chance(0.5)};
    });
    if (!placement) continue;
    placements.push_back(*placement);
    taken.push_back(placement->box);
  }
  return placements;
}

void Layer::draw(cv::Mat& pixels, const cv::Mat1b& mask) const {
  cv::Mat1f share;
  mask.convertTo(share, CV_32F, 1 / 255.0);
  cv::blendLinear(cutout.pixels, pixels(area), share, 1 - share, pixels(area));
}

std::vector<Layer> cut_layers(const Compositor& compositor, std::vector<Placement> placements,
                              cv::Size picture, Random& random) {
  std::ranges::stable_sort(placements, {}, [](const Placement& placement) { return placement.box.bottom(); });
  std::vector<Layer> layers;
  for (const Placement& placement : placements) {
    auto [cutout, area] = moved(*compositor.donors.cut(*placement.donor), placement, picture);
    if (compositor.may_recolour && random.chance(0.5)) repaint(cutout.pixels, random);
    layers.push_back({std::move(cutout), area, placement.donor->name});
  }
  return layers;
}

}  // namespace blindspot
