#include "render/illumination.h"

#include <opencv2/imgproc.hpp>

#include "render/lamps.h"

namespace blindspot {
namespace {

Point anywhere(const Stage& stage) {
  return {stage.random.uniform() * stage.light.cols, stage.random.uniform() * stage.light.rows};
}

/// light = light * gain + veil.
void relight(Stage& stage, const Field& gain, const Field& veil) {
  cv::multiply(stage.light, gain.expanded(), stage.light);
  stage.light += veil.expanded();
}

/// Takes the daylight out of what is bright above the skyline, leaving the rest of the background.
void darken_sky(Stage& stage, float amount) {
  const float knee = std::min(0.3F, 1.3F * stage.brightness());
  const cv::Mat1f objects = stage.object_mask();
  for (int y = 0; y < stage.light.rows; ++y) {
    const float above = amount * ramp(y, stage.skyline() + 0.2 * stage.light.rows, stage.skyline());
    for (int x = 0; x < stage.light.cols && above > 0; ++x) {
      Colour& pixel = stage.light(y, x);
      const float excess = luminance(pixel) / knee;
      pixel *= 1 / (1 + above * (1 - objects(y, x)) * excess * excess);
    }
  }
}

/// By day, paint mirrors the sky and stands out; by night it has little to mirror, and sinks towards the
/// level of the ground. So do the shadows beneath.
void dim_body(Stage& stage, const Box& box, double amount) {
  Random& random = stage.random;
  const cv::Rect area = pixels_of(grown(box, 0.15), stage.size());
  const cv::Rect inside = pixels_of(box, stage.size());
  if (inside.empty() || inside == area) return;
  const cv::Scalar around =
      (cv::sum(stage.light(area)) - cv::sum(stage.light(inside))) / (1.0 * area.area() - inside.area());
  const Colour ground_colour(around[0], around[1], around[2]);
  const float ground = std::max(0.01F, luminance(ground_colour));
  const float squeeze = amount * random.uniform(0.1, 1);
  const float lift = amount * random.uniform(0, 0.45) * ground;
  const float fade = stage.may_recolour ? amount * random.uniform(0.2, 0.9) : 0;
  // Seen against the lit ground, many are mere silhouettes.
  const float shade = std::pow(random.log_uniform(0.12, 1), amount);
  // Dark paint shows next to nothing of its own, but for lamps mirrored in a patch of its brightest edges.
  // Far away, the lit ground behind still outlines it.
  const float near = ramp(box.width / stage.small_size, 1.2F, 3);
  const float vanish = random.chance(0.45 * amount * near) ? random.uniform(0.4, 0.85) : 0;
  const Box gleaming =
      grown(box, -0.25)
          .moved(box.width * random.uniform(-0.35, 0.35), box.height * random.uniform(-0.35, 0.2));
  const float gleam = random.chance(0.5 * amount) ? random.uniform(1, 5) : 0;
  cv::Mat3f soft;
  if (gleam > 0) cv::GaussianBlur(stage.light(area), soft, {}, std::max(1.0, box.width / 40));
  for (int y = area.y; y < area.br().y; ++y) {
    const float upper = squeeze * (0.4F + 0.6F * ramp(y, box.bottom(), box.centre_y()));
    for (int x = area.x; x < area.br().x; ++x) {
      Colour& pixel = stage.light(y, x);
      const float level = luminance(pixel);
      const Colour dim = mix(pixel, grey(level), fade) / (1 + upper * std::max(0.0F, level / ground - 1)) +
                         grey(lift * std::max(0.0F, 1 - level / ground));
      // Towards the edge of the box, only what differs from the ground is likely to be the object.
      const float differs = ramp(std::abs(level - ground) / (level + ground), 0.08F, 0.3F);
      const float within = roundness(grown(box, 0.02), x + 0.5, y + 0.5, 0.3F);
      const float body = std::max(within * differs, roundness(grown(box, -0.17), x + 0.5, y + 0.5, 0.6F));
      const float ridge =
          gleam > 0 ? ramp(level / luminance(soft(y - area.y, x - area.x) + grey(0.01)), 1.25F, 2) : 0;
      pixel = mix(mix(pixel, dim, within), ground_colour, vanish * within) *
              std::lerp(1.0F, shade, body * (1 - vanish / 2));
      if (ridge > 0)
        pixel += grey(gleam * ridge * ground * within * roundness(gleaming, x + 0.5, y + 0.5, 0.6F));
    }
  }
}

/// Ambient light and pools under lamps, with a mean of 1.
Field night_light(const Stage& stage, const Colour& colour, double amount) {
  Random& random = stage.random;
  Field field(stage.size(), stage.white_balance(-0.15, 0.1) * random.log_uniform(0.06, 0.7 - 0.4 * amount));
  for (int left = 1 + random.index(4); left > 0; --left) {
    // Lamps stand where things pass.
    Point centre = anywhere(stage);
    if (!stage.objects.empty() && random.chance(0.6)) {
      const Box& box = random.pick(stage.objects).box;
      centre = {(centre.x + 3 * box.centre_x()) / 4, (centre.y + 3 * box.bottom()) / 4};
    }
    const double radius = stage.span() * random.uniform(0.2, 0.55);
    field.add({centre, radius, radius * random.uniform(0.6, 1.2), colour * random.uniform(0.4, 1.5)});
  }
  if (stage.domain.outdoors) {
    const float aloft = random.uniform(0.1, 0.7);
    for (int row = 0; row < field.cells.rows; ++row) {
      const float ground = ramp(field.centre(row, 0).y, stage.skyline() - 0.1 * stage.light.rows,
                                stage.skyline() + 0.25 * stage.light.rows);
      field.cells.row(row) *= std::lerp(aloft, 1.0F, ground);
    }
  }
  field.cells /= field.mean();
  return field;
}

/// Takes out some of the daylight's broad shading, then exposes as a camera would, for a mean of `level`.
void expose(Field& gain, const Stage& stage, double level) {
  Field scene = gain;
  scene.cells = cv::Mat3f();
  cv::resize(stage.light, scene.cells, gain.cells.size(), 0, 0, cv::INTER_LINEAR);
  cv::Mat1f shading;
  cv::cvtColor(scene.cells, shading, cv::COLOR_BGR2GRAY);
  cv::GaussianBlur(shading, shading, {}, 8);
  cv::pow(shading + 0.02, -stage.random.uniform(0, 0.5), shading);
  std::transform(gain.cells.begin(), gain.cells.end(), shading.begin(), gain.cells.begin(),
                 std::multiplies());
  scene.cells = scene.cells.mul(gain.cells);
  gain.cells *= std::min<double>(level / std::max(1e-6F, scene.mean()), 1.5 / gain.mean());
}

/// Lamplight scattered by the air and the lens, with a mean of `level`.
Field night_haze(const Stage& stage, const Colour& colour, double level) {
  Random& random = stage.random;
  Field field(stage.size(), colour.mul(stage.white_balance(-0.15, 0.18)) * random.uniform(0.05, 0.4));
  for (int left = 2 + random.index(2); left > 0; --left) {
    const double radius = stage.span() * random.uniform(0.2, 0.55);
    const Point centre =
        stage.vanishing_point && random.chance(0.4) ? *stage.vanishing_point : anywhere(stage);
    field.add({centre, radius, radius, colour.mul(stage.white_balance(-0.1, 0.25))});
  }
  field.cells *= level / field.mean();
  return field;
}

void saturate(Stage& stage, float saturation) {
  if (!stage.may_recolour) return;
  const cv::Matx33f to_grey =
      cv::Matx31f::ones() * cv::Matx13f(luminance({1, 0, 0}), luminance({0, 1, 0}), luminance({0, 0, 1}));
  cv::transform(stage.light, stage.light, cv::Matx33f::eye() * saturation + to_grey * (1 - saturation));
}

}  // namespace

void make_night(Stage& stage, double amount) {
  Random& random = stage.random;
  const Domain& domain = stage.domain;
  const bool street = !domain.street_lamps.empty();
  const Colour lamp = street ? random.pick(domain.street_lamps) : grey(1);
  // White balance takes out a part of the lamps' colour.
  const Colour colour = stage.cast(mix(grey(1), lamp, random.uniform(0.15, 0.9)))
                            .mul(stage.white_balance(0, street ? 0.1 : 0.04));
  const double level = std::lerp(0.12, 0.014, amount) * random.log_uniform(0.65, 1.4);
  // From 0 for a view down a road to 1 for a portrait, which has little air to look through and is well lit.
  double nearness = 0;
  for (const Object& object : stage.objects) {
    nearness += ramp(std::sqrt(object.box.area()) / stage.span(), 0.2F, 0.5F) / stage.objects.size();
  }
  const bool milky = domain.outdoors && random.chance(0.7 - 0.45 * nearness);
  const double hazy = milky ? random.uniform(0.25, 0.68) : random.uniform(0.02, 0.25);

  if (domain.outdoors) {
    darken_sky(stage, random.log_uniform(0.7, 5));
    const double dimming = random.uniform(0.25, 1) * (1 - 0.8 * nearness);
    for (const Object& object : stage.objects) dim_body(stage, object.box, dimming);
    saturate(stage, random.uniform(0.5, 1));
  }
  Lighting lighting;
  add_object_lamps(lighting, stage, 1);
  if (street) add_street_lamps(lighting, stage, lamp);

  Field gain = night_light(stage, colour, amount);
  Field beams(stage.size(), grey(0));
  for (const Blob& pool : lighting.pools) beams.add(pool);
  for (Colour& cell : beams.cells) cell /= 1 + luminance(cell) / 7;  // A queue is not a floodlight.
  gain.cells += beams.cells;
  expose(gain, stage, level * (1 - hazy) * (1 + 0.25 * std::min(1.0F, beams.mean())));

  Field veil(stage.size(), grey(0));
  for (const Blob& glow : lighting.haze) veil.add(glow);
  for (Colour& cell : veil.cells) cell *= (0.4 + hazy) / (1 + luminance(cell) / 0.2);
  veil.cells += night_haze(stage, colour, level * hazy).cells;
  relight(stage, gain, veil);
  draw_lamps(stage, lighting);
}

void make_dusk(Stage& stage, double amount) {
  Random& random = stage.random;
  const bool outdoors = stage.domain.outdoors;
  const double dimming = std::lerp(0.6, 0.17, amount);
  const Colour below = stage.white_balance(outdoors ? random.uniform(-0.4, 0.15) : 0, 0.04) * dimming;
  const Colour above =
      outdoors ? stage.white_balance(random.uniform(-0.3, 0.6), 0.05) * (dimming * random.uniform(0.7, 1.5))
               : below;
  Field gain(stage.size(), below);
  const cv::Mat1f uneven = clouds(gain.cells.size(), {3, 3}, random);
  for (int row = 0; row < gain.cells.rows; ++row) {
    const Colour light =
        mix(above, below,
            ramp(gain.centre(row, 0).y - stage.skyline(), -0.1F * stage.light.rows, 0.3F * stage.light.rows));
    for (int column = 0; column < gain.cells.cols; ++column)
      gain.cells(row, column) = light * (0.7F + 0.6F * uneven(row, column));
  }
  Lighting lighting;
  if (random.chance(0.4 + 0.6 * amount)) add_object_lamps(lighting, stage, 0.25 + 0.4 * amount);
  for (const Blob& pool : lighting.pools)
    gain.add({pool.centre, pool.radius_x, pool.radius_y, pool.colour * (0.3 * dimming)});
  saturate(stage, random.uniform(outdoors ? 0.6 : 0.9, 1));
  relight(stage, gain, Field(stage.size(), below * (stage.brightness() * random.uniform(0, 0.2))));
  draw_lamps(stage, lighting);
}

void add_glare(Stage& stage, double amount) {
  Random& random = stage.random;
  const Point sun{random.uniform() * stage.light.cols, random.uniform(-0.1, 0.35) * stage.light.rows};
  const Colour colour =
      stage.white_balance(random.uniform(0, 0.35), 0.04) * std::min(1.0, 0.1 + 4.0 * stage.brightness());
  const double radius = stage.span() * (0.25 + 0.3 * amount);
  Field veil(stage.size(), colour * (0.05 * amount));
  veil.add({sun, radius, radius, colour * (0.25 + 0.55 * amount)});
  veil.add({sun, radius / 9, radius / 9, colour * 4});
  veil.add({sun, radius * random.uniform(0.3, 1.2), radius / 40, colour * random.uniform(0, 0.8)});
  veil.add({sun, radius / 40, radius * random.uniform(0.3, 1.2), colour * random.uniform(0, 0.8)});
  relight(stage, Field(stage.size(), grey(random.uniform(0.7, 1.1 + 0.7 * amount))), veil);
  // Ghosts lie on the line through the lens's axis.
  for (int left = random.index(5); left > 0; --left) {
    const double along = random.uniform(0.4, 1.9);
    const double ghost = stage.span() * random.uniform(0.015, 0.06);
    add_spot(stage.light, {{std::lerp(sun.x, stage.light.cols / 2.0, along),
                            std::lerp(sun.y, stage.light.rows / 2.0, along)},
                           ghost,
                           ghost,
                           colour.mul(stage.white_balance(0, 0.5)) * (0.15 * amount)});
  }
}

void add_tint(Stage& stage, double amount) {
  Random& random = stage.random;
  saturate(stage, std::exp(random.uniform(-0.5, 0.4) * amount));
  const double warmth = (random.chance(0.5) ? 1 : -1) * (0.04 + 0.2 * amount);
  const Colour colour =
      stage.white_balance(warmth, 0.08 * amount) * std::exp(random.uniform(-0.5, 0.3) * amount);
  const double flatten = random.uniform(-0.1, 0.25) * amount;
  Field gain(stage.size(), colour * (1 - flatten) * (1 - 0.25 * amount));
  gain.add({anywhere(stage), 0.7 * stage.span(), 0.7 * stage.span(), colour * (0.4 * amount)});
  relight(stage, gain, Field(stage.size(), colour * (flatten * stage.brightness())));
}

}  // namespace blindspot
