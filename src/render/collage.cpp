#include "render/collage.h"

#include <opencv2/imgproc.hpp>

#include "render/canvas.h"
#include "render/scenery.h"

namespace blindspot {
namespace {

/// The most of a picture's width or height that an object is given.
constexpr double kMostOfFrame = 0.94;
/// What the first object's sides are multiplied by, to leave room for others.
constexpr Range kScaleInCompany{0.55, 0.75};
constexpr double kMostlyHidden = 0.7;

Frame open(const Compositor& compositor, const Sample& photo, int side, Random& random) {
  Frame frame(resized({read_image(photo.image), photo.objects}, side));
  if (compositor.may_mirror && random.chance(0.5)) mirror(frame);
  return frame;
}

/// Where the photo's main object stood, or else where one usually does.
Box vacant_spot(const Picture& scene, const Layout& layout, Random& random) {
  if (scene.objects.empty()) return random.pick(layout.boxes).scaled(scene.pixels.cols, scene.pixels.rows);
  return std::ranges::max(scene.objects, {}, [](const Object& object) { return object.box.area(); }).box;
}

/// At one of the dataset's sizes, on the ground that `spot` stands on, and over it unless it may `roam`.
Box stand_at(const Box& spot, const Wish& wish, double scale, bool roam, cv::Size picture,
             const Layout& layout, Random& random) {
  const Box& own = wish.object().box;
  const double area = random.pick(layout.boxes).area() * picture.area();
  scale = std::min({scale * wish.scale() * std::sqrt(area / own.area()),
                    kMostOfFrame * picture.width / own.width, kMostOfFrame * picture.height / own.height});
  const double width = scale * own.width, height = scale * own.height;
  const double foot = std::lerp(horizon_behind(spot), spot.bottom(), std::max(0.75, height / spot.height));
  const double centre =
      roam ? random.uniform() * picture.width : spot.centre_x() + random.normal(0, 0.04 * width);
  const auto within = [](double from, double length, int room) {
    const double margin = 0.4 * (1 - kMostOfFrame) * room;
    return std::clamp(from, margin, room - margin - length);
  };
  return {within(centre - width / 2, width, picture.width), within(foot - height, height, picture.height),
          width, height};
}

/// Moves the scene's exposure part of the way to that in which the object was photographed.
void light_for(cv::Mat& scene, const Layer& layer) {
  const cv::Mat around = layer.cutout.alpha < 32;
  const auto level = [&](const cv::Mat& pixels) { return cv::sum(cv::mean(pixels, around))[0] + 60; };
  scene *= std::clamp(std::sqrt(level(layer.cutout.pixels) / level(scene(layer.area))), 0.75, 1.25);
}

/// Darkens the ground around an object's foot, as much as it was darker there than farther off.
void cast_shadow(cv::Mat& scene, const Layer& layer) {
  const Box box = layer.cutout.object.box.moved(-layer.area.x, -layer.area.y);
  const Box shade{box.x - 0.06 * box.width, box.bottom() - 0.26 * box.height, 1.12 * box.width,
                  0.36 * box.height};
  const cv::Rect foot = pixels_of(shade, layer.area.size());
  if (foot.empty()) return;
  cv::Mat1b light;
  cv::cvtColor(layer.cutout.pixels(foot), light, cv::COLOR_BGR2GRAY);
  cv::blur(light, light, {5, 5});
  const float open_ground = cv::mean(light.row(light.rows - 1))[0] + 1;
  cv::Mat3b ground = scene(layer.area)(foot);
  for (int y = 0; y < ground.rows; ++y) {
    for (int x = 0; x < ground.cols; ++x) {
      const float darkness = 1 - std::clamp(light(y, x) / open_ground, 0.3F, 1.0F);
      ground(y, x) *= 1 - darkness * roundness(shade, foot.x + x + 0.5, foot.y + y + 0.5, 0.4F);
    }
  }
}

/// For objects that fill much of their photos: the first takes the place of the one that was erased.
Generated close_up(const Compositor& compositor, const Frame& frame, const Box& spot,
                   std::span<const Wish> wishes, Random& random) {
  cv::Mat scene = frame.picture.pixels;
  const bool company = wishes.size() > 1;
  const auto first = compositor.best_fit(frame, wishes[0].addition(), {}, [&](int) {
    const bool roam = company || wishes[0].place != Addition::Place::any;
    const double scale = company ? kScaleInCompany.draw(random) : 1;
    return Placement{wishes[0].seed,
                     stand_at(spot, wishes[0], scale, roam, scene.size(), compositor.layout, random),
                     compositor.may_mirror && random.chance(0.5)};
  });
  if (!first) return {frame.picture};

  const std::vector<Layer> layers =
      cut_layers(compositor, with_companions(compositor, frame, *first, wishes.subspan(1), random),
                 scene.size(), random);
  light_for(scene, layers.back());
  if (compositor.domain.outdoors) {
    for (const Layer& layer : layers) cast_shadow(scene, layer);
  }
  return restore(layers, scene);
}

/// For small objects: each stands where the dataset has such objects.
Generated wide_shot(const Compositor& compositor, Frame& frame, std::span<const Wish> wishes,
                    Random& random) {
  std::vector<Placement> placements;
  std::vector<Box> taken;
  for (const Wish& wish : wishes) {
    const auto placement = compositor.place(frame, wish.addition(), {wish.seed, 1}, taken, random);
    if (!placement && placements.empty()) break;
    if (!placement) continue;
    placements.push_back(*placement);
    taken.push_back(placement->box);
  }
  std::vector<std::string> donors = compositor.paste(frame.picture, std::move(placements), random);
  return {.picture = frame.picture, .donors = std::move(donors)};
}

}  // namespace

Generated collage(const Compositor& compositor, const Sample& photo, std::span<const Wish> wishes, int side,
                  Random& random) {
  Frame frame = open(compositor, photo, side, random);
  erase_objects(frame.picture);
  const Box spot = vacant_spot(frame.picture, compositor.layout, random);
  frame.picture.objects.clear();
  Generated made = compositor.needs_room() && !wishes.empty()
                       ? close_up(compositor, frame, spot, wishes, random)
                       : wide_shot(compositor, frame, wishes, random);
  made.donors.push_back(photo.name);
  return made;
}

Generated copy_paste(const Compositor& compositor, const Sample& photo, std::span<const Wish> wishes,
                     int side, Random& random) {
  Generated made{open(compositor, photo, side, random).picture};
  auto& [pixels, objects] = made.picture;
  for (const Wish& wish : wishes) {
    Box box = wish.object().box;
    const double scale = random.uniform(0.5, 1) * std::min(1.0 * pixels.cols / wish.seed->width,
                                                           1.0 * pixels.rows / wish.seed->height);
    box = box.scaled(scale, scale);
    box.x = random.uniform(0, pixels.cols - box.width);
    box.y = random.uniform(0, pixels.rows - box.height);
    const Placement placement{wish.seed, box, compositor.may_mirror && random.chance(0.5)};
    const Layer layer = cut_layers(compositor, {placement}, pixels.size(), random).front();
    layer.draw(pixels, layer.cutout.alpha);
    std::erase_if(objects, [&](const Object& under) {
      return intersection(under.box, box).area() > kMostlyHidden * under.box.area();
    });
    objects.push_back(layer.cutout.object);
    made.donors.push_back(layer.source);
  }
  made.donors.push_back(photo.name);
  return made;
}

}  // namespace blindspot
