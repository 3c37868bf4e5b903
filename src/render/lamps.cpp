#include "render/lamps.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

/// What the lamps of one picture have in common, since one lens and one exposure see them all.
struct Look {
  double power = 1;
  double size = 1;
  double bloom = 1;
  float leak = 0;
  double least_radius = 1;  ///< The lens's own blur, in pixels.
};

Look draw_look(const Stage& stage, double power) {
  Random& random = stage.random;
  return {power * random.log_uniform(0.6, 1.8), random.log_uniform(0.8, 1.5), random.log_uniform(0.5, 2.2),
          static_cast<float>(random.uniform(0.1, 0.45)),
          std::max(0.7, stage.span() / 640 * random.uniform(0.7, 1.6))};
}

void add_lamp(Lighting& lighting, const Look& look, const Blob& face) {
  // A sensor's filters leak, so that a bright lamp of any colour burns out towards white.
  const Colour colour = mix(face.colour, grey(luminance(face.colour)), look.leak) * look.power;
  lighting.faces.push_back({face.centre, face.radius_x, face.radius_y, colour});
  lighting.halos.push_back({face.centre, 2 * face.radius_x, 2 * face.radius_y, colour * (0.09 * look.bloom)});
}

/// A lamp unit near enough to show its several bulbs, in a row along `slant`.
void add_cluster(Lighting& lighting, const Look& look, const Blob& face, Point slant) {
  lighting.halos.push_back({face.centre, 2.2 * face.radius_x, 2.2 * face.radius_y,
                            face.colour * (0.05 * look.power * look.bloom)});
  for (const double along : {-1.0, 0.0, 1.0}) {
    const double radius = face.radius_x * (0.55 - 0.15 * along);
    add_lamp(
        lighting, look,
        {{face.centre.x + along * slant.x * face.radius_x, face.centre.y + along * slant.y * face.radius_x},
         radius,
         radius,
         face.colour * (0.8 - 0.35 * along)});
  }
}

/// The part of a box, flush with one side or all of it, whose lower half is most like its own mirror image.
std::optional<Box> most_symmetric_part(const Box& box, const cv::Mat3f& light) {
  constexpr int kColumns = 40;
  const cv::Rect area =
      pixels_of({box.x, box.y + 0.4 * box.height, box.width, 0.5 * box.height}, light.size());
  if (area.empty()) return std::nullopt;
  cv::Mat patch;
  cv::resize(light(area), patch, {kColumns, 8}, 0, 0, cv::INTER_AREA);
  cv::cvtColor(patch, patch, cv::COLOR_BGR2GRAY);
  cv::sqrt(patch, patch);
  cv::Mat bands;  // Level stripes, as along a side, are symmetric too.
  cv::blur(patch, bands, {15, 1});
  patch -= bands;

  std::optional<Box> best;
  double most = 0.25;
  const double unit = box.width / kColumns;
  const int widest = std::min<double>(kColumns, 1.4 * box.height / unit);
  for (int width = std::min(widest, 16); width <= widest && width > 3; ++width) {
    for (const int start : {0, 2, kColumns - width - 2, kColumns - width}) {
      if (start < 0 || start + width > kColumns) continue;
      const cv::Mat part = patch.colRange(start, start + width);
      cv::Mat mirrored;
      cv::flip(part, mirrored, 1);
      const double likeness = part.dot(mirrored) / (part.dot(part) + 1e-6);
      if (likeness <= most) continue;
      most = likeness;
      best = Box{box.x + start * unit, box.y, width * unit, box.height};
    }
  }
  return best;
}

/// The part of a box that is the object's front or back, if one faces us. The rest is its side.
std::optional<Box> near_end(const Box& box, const Stage& stage) {
  const auto& vanishing = stage.vanishing_point;
  if (!vanishing && box.width > 64) return most_symmetric_part(box, stage.light);
  Random& random = stage.random;
  double width = std::min(box.width, box.height * random.uniform(0.9, 1.4));
  bool on_right = random.chance(0.5);
  if (vanishing) {  // The side runs towards it.
    const double slant = (box.centre_x() - vanishing->x) / std::max(1.0, box.bottom() - vanishing->y);
    width = std::min(width, box.width * (1 - std::min(0.5, std::abs(slant) * random.uniform(0.15, 0.4))));
    on_right = slant > 0;
  }
  return Box{on_right ? box.right() - width : box.x, box.y, width, box.height};
}

bool behind_another(Point point, const Object& owner, const Stage& stage) {
  return std::ranges::any_of(stage.objects, [&](const Object& other) {
    return other.box.bottom() > owner.box.bottom() && !other.box.empty() &&
           roundness(other.box, point.x, point.y, 0.1F) > 0.9;
  });
}

/// The pool on the ground between an object and the camera, and the glow in the air around it.
void add_beam(Lighting& lighting, const Stage& stage, const Look& look, const Box& end,
              const Colour& colour) {
  Random& random = stage.random;
  const double slant = stage.vanishing_point
                           ? (end.centre_x() - stage.vanishing_point->x) /
                                 std::max(end.width, end.bottom() - stage.vanishing_point->y)
                           : random.normal(0, 0.5);
  const double reach = end.width * random.uniform(0.5, 1.3);
  const Colour light = stage.cast(colour) * look.power;
  for (const double along : {0.55, 1.3}) {
    const double radius = end.width * (0.4 + 0.35 * along);
    lighting.pools.push_back({{end.centre_x() + slant * reach * along, end.bottom() + reach * along},
                              radius,
                              0.65 * reach,
                              light * random.log_uniform(1, 9)});
  }
  const double radius = 1.5 * std::min(end.width, 0.2 * stage.span());
  lighting.haze.push_back({{end.centre_x(), end.bottom()}, radius, radius, light * (0.022 * look.bloom)});
}

void add_markers(Lighting& lighting, const Look& look, const Box& end, const Lamps& lamps, Random& random) {
  const Colour colour = random.pick(lamps.marker);
  const int count = 2 + random.index(3);
  const double y =
      end.y + end.height * (random.chance(0.6) ? random.uniform(0.08, 0.35) : random.uniform(0.5, 0.85));
  const double radius = 0.7 * look.least_radius + 0.012 * end.width;
  const double spread = random.uniform(0.3, 0.85) * end.width;
  for (int i = 0; i < count; ++i) {
    add_lamp(lighting, look,
             {{end.centre_x() + spread * (i / (count - 1.0) - 0.5), y},
              radius,
              radius,
              colour * random.uniform(0.4, 1.5)});
  }
}

/// Other lamps, mirrored in paint and glass.
void add_glints(Lighting& lighting, const Look& look, const Box& box, Random& random) {
  for (int left = random.index(3); left > 0; --left) {
    const Point at{box.x + box.width * random.uniform(0.12, 0.88),
                   box.y + box.height * random.uniform(0.15, 0.85)};
    const double radius = look.least_radius + std::min(3 * look.least_radius, 0.02 * box.width);
    lighting.faces.push_back({at, radius * random.uniform(0.6, 1.8), radius * random.uniform(0.6, 1.8),
                              grey(look.power * random.log_uniform(0.05, 0.5))});
  }
}

void light_object(Lighting& lighting, const Stage& stage, const Look& look, const Object& object,
                  const Lamps& lamps, bool oncoming) {
  Random& random = stage.random;
  const std::optional<Box> facing = near_end(object.box, stage);
  if (!facing) return;
  const Box& end = *facing;
  const Colour colour = random.pick(oncoming ? lamps.front : lamps.rear);
  const double power = oncoming ? random.log_uniform(1.8, 10) : random.log_uniform(0.25, 1.5);
  // A lamp looks larger than it is by the lens's blur, which matters less the nearer it is.
  const double radius =
      look.size * (oncoming ? 1 : 0.85) *
      (look.least_radius + end.width / (1 + 3 * end.width / stage.span()) * random.uniform(0.035, 0.07));
  const double flatness = random.uniform(0.65, 1.2);
  const double spread = lamps.spread.draw(random) * end.width;
  const double y = end.bottom() - lamps.height.draw(random) * end.height;
  const double middle = end.centre_x() + random.normal(0, 0.025) * end.width;
  const bool clustered = radius > 2.2 * look.least_radius && random.chance(0.6);
  const double sweep = random.uniform(0, oncoming ? 1.2 : 1.6);  // Of each unit, from level towards upright.
  const double tilt = random.normal(0, 0.04);                    // Of the row of lamps.
  const bool fog_lamps = oncoming && random.chance(0.2);
  const double streak = stage.wet             ? random.uniform(0.015, 0.05)
                        : random.chance(0.55) ? random.uniform(0, 0.018)
                                              : 0;
  if (end.bottom() < stage.light.rows - 1.5 || random.chance(0.4)) {  // Else its lamps are below the picture.
    for (int i = 0; i < lamps.count; ++i) {
      const double offset = spread * ((lamps.count > 1 ? i / (lamps.count - 1.0) : random.uniform()) - 0.5);
      const Point at{middle + offset, y + tilt * offset};
      if (behind_another(at, object, stage)) continue;
      const Colour light = colour * (power * random.uniform(0.75, 1.25));
      const Blob face{at, radius, radius * flatness, light};
      if (clustered) {
        add_cluster(lighting, look, face, {std::copysign(std::cos(sweep), offset), -std::sin(sweep)});
      } else {
        add_lamp(lighting, look, face);
      }
      if (fog_lamps)
        add_lamp(lighting, look, {{at.x, (y + end.bottom()) / 2}, 0.6 * radius, 0.6 * radius, light * 0.6});
      if (streak > 0)
        lighting.halos.push_back({{at.x, end.bottom() + 0.4 * end.width},
                                  1.5 * radius,
                                  0.45 * end.width,
                                  light * (streak * look.power)});
    }
    if (const Point plate{middle, y + 0.05 * end.height};
        random.chance(oncoming ? 0.25 : 0.45) && !behind_another(plate, object, stage)) {
      lighting.faces.push_back(
          {plate, 0.14 * end.width, 0.5 + 0.04 * end.width, grey(look.power * random.log_uniform(0.1, 0.7))});
    }
  }
  if (random.chance(lamps.markers)) add_markers(lighting, look, end, lamps, random);
  if (oncoming || random.chance(0.4)) add_beam(lighting, stage, look, end, colour * (oncoming ? 1 : 0.12));
  add_glints(lighting, look, object.box, random);
  // The lamps of whatever follows or meets it.
  if (random.chance(0.4))
    lighting.pools.push_back({{middle, end.y},
                              end.width,
                              0.8 * end.height,
                              stage.cast(random.pick(lamps.front)) * (look.power * random.uniform(0.5, 4))});
  if (random.chance(0.5))
    lighting.pools.push_back(
        {{middle, y}, 0.6 * end.width, 0.5 * end.height, grey(look.power * random.uniform(0.3, 2.5))});
}

/// Traffic too far off for anyone to have labelled.
void add_distant_traffic(Lighting& lighting, const Stage& stage, const Look& look, const Lamps& lamps) {
  Random& random = stage.random;
  const Point vanishing = *stage.vanishing_point;
  const double reach = stage.small_size * random.uniform(1, 2.5);
  for (int left = random.index(24); left > 0; --left) {
    const double down = random.uniform(-0.2, 1) * reach;
    const Point at{vanishing.x + random.normal(0, 0.5) * (0.5 * reach + std::abs(down)), vanishing.y + down};
    const Colour colour = lamps.rear.empty() || random.chance(0.6) ? random.pick(lamps.front) * 3
                                                                   : random.pick(lamps.rear) * 0.6;
    const double radius = look.least_radius * random.uniform(0.8, 1.6);
    const double gap = stage.small_size * random.uniform(0.05, 0.2);
    for (const double side : {-gap, gap})
      add_lamp(lighting, look, {{at.x + side, at.y}, radius, radius, colour});
  }
}

}  // namespace

void add_object_lamps(Lighting& lighting, const Stage& stage, double power) {
  Random& random = stage.random;
  const Look look = draw_look(stage, power);
  const bool oncoming_on_right = random.chance(0.5);
  const Lamps* any = nullptr;
  for (const Object& object : stage.objects) {
    const std::optional<Lamps>& lamps = stage.domain.classes.at(object.label).lamps;
    if (!lamps || object.ignore || object.box.empty()) continue;
    any = &*lamps;
    if (random.chance(stage.vanishing_point ? 0.04 : 0.12)) continue;  // Parked.
    const bool by_side = stage.vanishing_point && random.chance(0.5);
    const bool oncoming = by_side ? (object.box.centre_x() > stage.vanishing_point->x) == oncoming_on_right
                                  : random.chance(0.7);
    light_object(lighting, stage, look, object, *lamps, oncoming || lamps->rear.empty());
  }
  if (any && stage.vanishing_point) add_distant_traffic(lighting, stage, look, *any);
}

void add_street_lamps(Lighting& lighting, const Stage& stage, const Colour& colour) {
  Random& random = stage.random;
  const Look look = draw_look(stage, 1);
  const double skyline = std::max(stage.skyline(), 0.15 * stage.light.rows);
  const auto in_the_open = [&](Point at) {
    return std::ranges::none_of(stage.objects, [&](const Object& object) {
      return !intersection(object.box, {at.x, at.y, 1, 1}).empty();
    });
  };
  for (int left = random.index(7); left > 0; --left) {
    const Point at{random.uniform() * stage.light.cols, random.uniform(0.1, 1) * skyline};
    const double radius = stage.span() * random.log_uniform(0.003, 0.012);
    if (!in_the_open(at)) continue;
    add_lamp(lighting, look,
             {at, radius, radius * random.uniform(0.7, 1), colour * random.log_uniform(2, 10)});
    lighting.haze.push_back({at, 14 * radius, 16 * radius, stage.cast(colour) * (0.06 * look.bloom)});
  }
  for (int left = random.index(20); left > 0; --left) {
    const double y = random.chance(0.75) ? skyline + random.normal(0, 0.07) * stage.light.rows
                                         : random.uniform() * stage.light.rows;
    const Point at{random.uniform() * stage.light.cols, y};
    const double radius = look.least_radius * random.log_uniform(0.8, 2.2);
    const Colour tint = random.pick(stage.domain.street_lamps);
    if (in_the_open(at)) add_lamp(lighting, look, {at, radius, radius, tint * random.log_uniform(0.3, 3)});
  }
}

void draw_lamps(Stage& stage, const Lighting& lighting) {
  for (const Blob& halo : lighting.halos) add_glow(stage.light, halo);
  for (const Blob& face : lighting.faces) add_spot(stage.light, face);
}

}  // namespace blindspot
