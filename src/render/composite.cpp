#include "render/composite.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

constexpr int kTries = 60;
constexpr double kMostlyCovered = 0.65;

double covered_share(const Box& box, const Box& by) {
  return box.empty() ? 0 : intersection(box, by).area() / box.area();
}

/// A draw of where a donor might stand in the frame: near where objects are seen, unless it may `roam`.
Placement propose(const Compositor& with, const Frame& frame, const Sample& donor, Addition::Size size,
                  bool roam, Random& random) {
  constexpr std::array<Range, 3> kScales{{{0.7, 1.3}, {0.4, 0.8}, {1.0, 1.6}}};
  const Layout& layout = with.layout;
  const cv::Size picture = frame.picture.pixels.size();
  const Box& own = donor.objects.front().box;
  Point foot{own.centre_x() / donor.width, own.bottom() / donor.height};
  double scale = kScales.at(static_cast<std::size_t>(size)).draw(random);
  bool flipped = with.may_mirror && random.chance(layout.vanishing_x ? 0.2 : 0.5);
  if (with.needs_room()) {
    scale *= random.uniform(0.45, 0.9);
    foot = {random.uniform() * picture.width, random.uniform(0.4, 1) * picture.height};
  } else if (layout.vanishing_x) {
    // Along its line to the vanishing point, an object keeps its lane and the angle that it is seen from.
    foot = frame.locate({std::lerp(*layout.vanishing_x, foot.x, flipped ? -scale : scale),
                         std::lerp(*layout.horizon, foot.y, scale)});
    flipped = flipped != frame.mirrored;
  } else {
    const Box& spot = random.pick(layout.boxes);
    const double x = roam ? random.uniform() : spot.centre_x() + random.normal(0, 0.08);
    const double y = roam && !layout.horizon ? random.uniform() : spot.bottom() + random.normal(0, 0.03);
    if (layout.horizon)
      scale *= std::clamp((y - *layout.horizon) / std::max(0.02, foot.y - *layout.horizon), 0.4, 1.5);
    foot = frame.locate({x, y});
  }
  scale *= std::sqrt(frame.source.area() / donor.width / donor.height);
  return {
      &donor,
      {foot.x - own.width * scale / 2, foot.y - own.height * scale, own.width * scale, own.height * scale},
      flipped};
}

bool fits(const Compositor& with, const Frame& frame, const Box& box, std::span<const Box> taken) {
  const cv::Mat& pixels = frame.picture.pixels;
  if (touches_edge(box, pixels.cols, pixels.rows) || std::min(box.width, box.height) < 6) return false;
  if (!with.needs_room()) {
    if (covered_share(box, frame.source) < 0.99) return false;
    if (std::sqrt(box.area() / frame.source.area()) < 0.8 * with.layout.small_size) return false;
  }
  double hidden = 0;
  for (const Box& other : taken) {
    const bool in_front = box.bottom() > other.bottom();
    const double share = in_front ? covered_share(other, box) : covered_share(box, other);
    // Two things with their feet level would stand in each other.
    const bool level = std::abs(box.bottom() - other.bottom()) < 0.2 * std::min(box.height, other.height);
    if (share > (!with.may_overlap ? 0 : level ? 0.1 : 0.45)) return false;
    // With no ground to stand on, nothing says that a small thing belongs in front of a large one.
    if (!in_front || !with.layout.horizon) hidden += covered_share(box, other);
  }
  return hidden < 0.25;
}

/// How far a box is from the size and place that were asked for: 0 if it has them.
double misfit(const Box& box, const Addition& wanted, const Frame& frame, const Layout& layout) {
  const double x = box.centre_x() / frame.picture.pixels.cols;
  const double y = box.centre_y() / frame.picture.pixels.rows;
  const double size = std::log(std::sqrt(box.area() / frame.source.area()) / layout.median_size);
  const std::array by_size{0.0, size, 0.4 - size};
  const std::array by_place{0.0, x - 0.42, 0.58 - x, y - 0.42, 0.58 - y, std::hypot(x - 0.5, y - 0.5) - 0.2};
  return std::max(0.0, by_size.at(static_cast<std::size_t>(wanted.size))) +
         10 * std::max(0.0, by_place.at(static_cast<std::size_t>(wanted.place)));
}

/// Moves the cutout's exposure and colour part of the way to those of its new surroundings.
void match_light(Cutout& cutout, const cv::Mat& behind, bool may_recolour) {
  const cv::Mat around = cutout.alpha < 32;
  const cv::Scalar old_light = cv::mean(cutout.pixels, around) + cv::Scalar::all(20);
  const cv::Scalar new_light = cv::mean(behind, around) + cv::Scalar::all(20);
  const double exposure =
      (new_light[0] + new_light[1] + new_light[2]) / (old_light[0] + old_light[1] + old_light[2]);
  cv::Scalar gain = cv::Scalar::all(std::clamp(std::sqrt(exposure), 0.75, 1.25));
  for (int c = 0; c < 3 && may_recolour; ++c)
    gain[c] *= std::clamp(new_light[c] / old_light[c] / exposure, 0.95, 1.05);
  cv::multiply(cutout.pixels, gain, cutout.pixels);
}

/// Paints the cutout over what is farther, and behind what is nearer.
void paint(Picture& picture, const Cutout& cutout, cv::Rect area) {
  const Box& box = cutout.object.box;
  cv::Mat1f alpha;
  cutout.alpha.convertTo(alpha, CV_32F, 1 / 255.0);
  for (const Object& other : picture.objects) {
    if (other.box.bottom() < box.bottom()) continue;
    const cv::Rect shared = pixels_of(grown(other.box, 0.05), picture.pixels.size()) & area;
    for (int y = shared.y; y < shared.br().y; ++y) {
      for (int x = shared.x; x < shared.br().x; ++x)
        alpha(y - area.y, x - area.x) *= 1 - roundness(other.box, x + 0.5, y + 0.5, 0.1F);
    }
  }
  cv::blendLinear(cutout.pixels, picture.pixels(area), alpha, 1 - alpha, picture.pixels(area));
  picture.objects.push_back(cutout.object);
}

void ignore_covered(std::vector<Object>& objects, std::span<const Placement> pasted) {
  for (Object& object : objects) {
    double covered = 0;
    for (const Placement& placement : pasted) {
      if (placement.box.bottom() > object.box.bottom()) covered += covered_share(object.box, placement.box);
    }
    object.ignore |= covered > kMostlyCovered;
  }
}

}  // namespace

std::pair<Cutout, cv::Rect> moved(const Cutout& from, const Placement& to, cv::Size picture) {
  const Box& own = from.object.box;
  const double across = (to.flipped ? -1 : 1) * to.box.width / own.width;
  const double down = to.box.height / own.height;
  const Point shift{to.box.centre_x() - across * own.centre_x(), to.box.y - down * own.y};
  Cutout result{.object = {.label = from.object.label, .box = to.box, .polygons = from.object.polygons}};
  for (auto& polygon : result.object.polygons) {
    for (Point& p : polygon) p = {shift.x + across * p.x, shift.y + down * p.y};
  }
  const cv::Rect area = pixels_of(grown(to.box, 0.15), picture);
  // warpAffine counts from the centres of pixels, and boxes from their corners.
  const cv::Matx23d warp(across, 0, shift.x - area.x + (across - 1) / 2, 0, down,
                         shift.y - area.y + (down - 1) / 2);
  cv::Mat source = from.pixels.clone();
  if (down < 0.7) cv::GaussianBlur(source, source, {}, 0.35 / down);
  cv::warpAffine(source, result.pixels, warp, area.size(), cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  cv::warpAffine(from.alpha, result.alpha, warp, area.size());
  return {result, area};
}

void repaint(cv::Mat3b& pixels, Random& random) {
  const int turn = random.index(180);
  cv::Mat3b turned;
  cv::cvtColor(pixels, turned, cv::COLOR_BGR2HSV);
  cv::Mat1f share(pixels.size());
  std::transform(turned.begin(), turned.end(), share.begin(),
                 [](const cv::Vec3b& hsv) { return ramp(hsv[1], 50, 100); });
  for (cv::Vec3b& hsv : turned) hsv[0] = (hsv[0] + turn) % 180;
  cv::cvtColor(turned, turned, cv::COLOR_HSV2BGR);
  cv::blendLinear(turned, pixels, share, 1 - share, pixels);
}

std::vector<Addition> Compositor::crowd(double amount, Random& random) const {
  std::vector<double> weights(domain.classes.size());
  for (std::size_t label = 0; label < weights.size(); ++label)
    weights[label] = std::sqrt(donors.of(label).size());
  if (std::ranges::none_of(weights, [](double weight) { return weight > 0; })) return {};
  std::vector<Addition> additions(cvRound(needs_room() ? 1 + 2 * amount : 2 + 9 * amount));
  for (Addition& addition : additions)
    addition = {.label = static_cast<int>(random.weighted(weights)), .count = 1};
  return additions;
}

std::vector<std::string> Compositor::add(Frame& frame, std::span<const Addition> additions,
                                         Random& random) const {
  Picture& picture = frame.picture;
  std::vector<Box> taken;
  taken.reserve(picture.objects.size());
  for (const Object& object : picture.objects) taken.push_back(object.box);
  std::vector<Placement> placements;
  for (const Addition& addition : additions) {
    for (int left = addition.count.value_or(2 + random.index(3)); left > 0; --left) {
      const auto placement = place(frame, addition, donors.of(addition.label), taken, random);
      if (!placement) continue;
      placements.push_back(*placement);
      taken.push_back(placement->box);
    }
  }
  return paste(picture, std::move(placements), random);
}

std::optional<Placement> Compositor::best_fit(const Frame& frame, const Addition& wanted,
                                              std::span<const Box> taken,
                                              const std::function<Placement(int)>& propose) const {
  std::optional<Placement> best;
  double least = INFINITY;
  for (int i = 0; i < kTries && least > 0; ++i) {
    const Placement next = propose(i);
    if (!fits(*this, frame, next.box, taken)) continue;
    if (const double cost = misfit(next.box, wanted, frame, layout); cost < least) {
      least = cost;
      best = next;
    }
  }
  return best;
}

std::optional<Placement> Compositor::place(const Frame& frame, const Addition& wanted,
                                           std::span<const Sample> choice, std::span<const Box> taken,
                                           Random& random) const {
  if (choice.empty()) return std::nullopt;
  return best_fit(frame, wanted, taken, [&](int draw) {
    const bool roam = wanted.place != Addition::Place::any && draw >= kTries / 3;
    return propose(*this, frame, random.pick(choice), wanted.size, roam, random);
  });
}

std::vector<std::string> Compositor::paste(Picture& picture, std::vector<Placement> placements,
                                           Random& random) const {
  std::ranges::stable_sort(placements, {}, [](const Placement& placement) { return placement.box.bottom(); });
  std::set<std::string> names;
  for (const Placement& placement : placements) {
    auto [cutout, area] = moved(*donors.cut(*placement.donor), placement, picture.pixels.size());
    match_light(cutout, picture.pixels(area), may_recolour);
    if (may_recolour && domain.classes[cutout.object.label].any_colour && random.chance(0.5))
      repaint(cutout.pixels, random);
    paint(picture, cutout, area);
    names.insert(placement.donor->name);
  }
  ignore_covered(picture.objects, placements);
  return {names.begin(), names.end()};
}

}  // namespace blindspot
