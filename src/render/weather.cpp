#include "render/weather.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

/// Calls change(pixel, x, y, share) below the skyline, where share says how likely the pixel is to be bare
/// ground.
void for_ground(Stage& stage, auto change) {
  const cv::Mat1f objects = stage.object_mask();
  for (int y = 0; y < stage.light.rows; ++y) {
    const float below = ramp(y, stage.skyline(), stage.skyline() + 0.12 * stage.light.rows);
    for (int x = 0; x < stage.light.cols && below > 0; ++x) {
      Colour& pixel = stage.light(y, x);
      const float most = std::max({pixel[0], pixel[1], pixel[2], 1e-4F});
      const float greyness = ramp(std::min({pixel[0], pixel[1], pixel[2]}) / most, 0.5F, 0.8F);
      change(pixel, x, y, below * greyness * (1 - objects(y, x)));
    }
  }
}

/// The object upside down beneath itself, smeared as rough wet ground smears it.
void reflect(Stage& stage, const cv::Mat1f& objects, const Box& box, float gloss) {
  const cv::Rect body = pixels_of(box, stage.size());
  if (body.empty()) return;
  cv::Mat3f image;
  cv::flip(stage.light(body), image, 0);
  cv::blur(image, image, {1 + body.width / 12, 1 + body.height / 3});
  const int top = body.br().y - body.height / 10;
  for (int y = 0; y < std::min(body.height, stage.light.rows - top); ++y) {
    const float fading = gloss * ramp(y, body.height, 0) * ramp(y, -1, 0.1F * body.height);
    for (int x = 0; x < body.width; ++x) {
      const float sides = ramp(std::min(x + 1, body.width - x), 0, 0.2F * body.width);
      Colour& pixel = stage.light(top + y, body.x + x);
      pixel = mix(pixel, image(y, x) * 0.55F, fading * sides * (1 - objects(top + y, body.x + x)));
    }
  }
}

/// From about 0.15 at the bottom of the picture to 1 at the skyline.
float distance_at(const Stage& stage, double y) {
  if (!stage.domain.outdoors && !stage.horizon) return 0.5F;
  const double below = std::max(0.0, y - stage.skyline()) / std::max(1.0, stage.light.rows - stage.skyline());
  return 1 / (1 + (stage.horizon ? 5 : 2) * below);
}

/// Koschmieder's law: what is seen fades to the air's own light as exp(-density * distance).
void add_mist(Stage& stage, double density) {
  Random& random = stage.random;
  const Colour air =
      stage.white_balance(-0.04, 0.04) * std::min(0.75, stage.brightness() * random.uniform(1.4, 2.6));
  Field clear(stage.size(), grey(1));
  const cv::Mat1f patchy = clouds(clear.cells.size(), {5, 4}, random);
  cv::Mat1f distance(clear.cells.size());
  for (int row = 0; row < distance.rows; ++row)
    distance.row(row) = distance_at(stage, clear.centre(row, 0).y);
  for (const Object& object : stage.objects) {  // An object is as far off as its foot.
    cv::Mat part = distance(pixels_of(
        object.box.scaled(1.0 * distance.cols / stage.light.cols, 1.0 * distance.rows / stage.light.rows),
        distance.size()));
    if (!part.empty()) cv::min(part, distance_at(stage, object.box.bottom()), part);
  }
  cv::GaussianBlur(distance, distance, {}, 4);
  cv::Mat1f kept;
  cv::exp(distance.mul(0.75 + 0.5 * patchy) * -density, kept);
  cv::resize(kept, kept, stage.size());
  for (int y = 0; y < kept.rows; ++y) {
    for (int x = 0; x < kept.cols; ++x) stage.light(y, x) = mix(air, stage.light(y, x), kept(y, x));
  }
}

/// Rain or snow in the air. Sizes are in pixels of a picture 640 across.
struct Fall {
  int count = 0;
  double length = 0;
  double thickness = 1;
  double opacity = 1;
};

void add_fall(Stage& stage, const Fall& fall) {
  Random& random = stage.random;
  const double unit = stage.span() / 640;
  const double slant = random.normal(0, 0.2);
  cv::Mat1b cover(stage.size(), 0);
  for (int i = 0; i < fall.count; ++i) {
    const double nearness = random.log_uniform(0.3, 1.5);
    const cv::Point2d from{random.uniform() * cover.cols, random.uniform() * cover.rows};
    const cv::Point2d step = cv::Point2d(slant + random.normal(0, 0.04), 1) * (fall.length * nearness * unit);
    cv::line(cover, from, from + step, random.uniform(70, 255),
             std::max(1, cvRound(fall.thickness * nearness * unit)));
  }
  cv::GaussianBlur(cover, cover, {}, std::max(0.5, 0.7 * unit));
  const Colour lit = grey(std::min(0.9F, 4 * stage.brightness()));
  const float per_level = fall.opacity / 255;
  for (int y = 0; y < cover.rows; ++y) {
    for (int x = 0; x < cover.cols; ++x) {
      if (cover(y, x) > 0) stage.light(y, x) = mix(stage.light(y, x), lit, cover(y, x) * per_level);
    }
  }
}

/// A drop on the lens shows its surroundings upside down and out of focus.
void add_lens_drop(Stage& stage) {
  Random& random = stage.random;
  const double size = stage.span() * random.uniform(0.025, 0.07);
  const Box drop{random.uniform() * stage.light.cols, random.uniform() * stage.light.rows, size,
                 size * random.uniform(1, 1.4)};
  const cv::Rect area = pixels_of(drop, stage.size());
  if (area.empty()) return;
  cv::Mat3f seen;
  cv::flip(stage.light(area), seen, 0);
  cv::blur(seen, seen, cv::Size(1, 1) * cvCeil(size / 3));
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const float radius = std::hypot((area.x + x - drop.centre_x()) / drop.width,
                                      (area.y + y - drop.centre_y()) / drop.height);
      Colour& pixel = stage.light(area.y + y, area.x + x);
      pixel = mix(pixel, seen(y, x) * 1.15F, 0.85F * ramp(radius, 0.5F, 0.35F));
    }
  }
}

}  // namespace

void wet_ground(Stage& stage, double amount) {
  Random& random = stage.random;
  const float darker = std::lerp(0.85, 0.45, amount * random.uniform(0.4, 1));
  const Colour sky =
      stage.white_balance(-0.04, 0.04) * (stage.brightness() * (0.3 + amount) * random.uniform(0.3, 1.1));
  cv::Mat1f sheen = clouds(stage.size(), {7, 6}, random);
  sheen = sheen.mul(0.45 + 0.8 * clouds(stage.size(), {70, 9}, random));
  for_ground(stage, [&, depth = 1.0F / stage.light.rows](Colour& pixel, int x, int y, float share) {
    // Water mirrors more at a grazing angle.
    pixel = mix(pixel, pixel * darker + sky * (sheen(y, x) * (1.4F - y * depth)), share);
  });
  const cv::Mat1f objects = stage.object_mask();
  for (const Object& object : stage.objects) reflect(stage, objects, object.box, 0.45 + 0.5 * amount);
  stage.wet = true;
}

void whiten_ground(Stage& stage, double amount) {
  cv::Mat1f drifts = clouds(stage.size(), {9, 14}, stage.random);
  drifts += 0.3 * clouds(stage.size(), {90, 120}, stage.random);
  const Colour snow = stage.white_balance(-0.05, 0.02) * std::min(0.65F, 3.5F * stage.brightness());
  for_ground(stage, [&](Colour& pixel, int x, int y, float share) {
    pixel = mix(pixel, snow + pixel * 0.4F, 0.7F * share * ramp(drifts(y, x) + amount, 0.6F, 1.9F));
  });
}

void add_fog(Stage& stage, double amount) {
  add_mist(stage, 0.7 + 2.6 * amount);
}

void add_rain(Stage& stage, double amount) {
  Random& random = stage.random;
  if (stage.wet) {
    const Colour spray = grey(stage.brightness() * amount * random.uniform(0, 0.5));
    for (const Object& object : stage.objects) {
      const Box& box = object.box;
      if (!box.empty())
        add_spot(stage.light, {{box.centre_x(), box.bottom()}, 0.7 * box.width, 0.3 * box.height, spray});
    }
  }
  add_mist(stage, amount * random.log_uniform(0.05, 0.6));
  // Most cameras resolve few streaks or none.
  add_fall(stage, {cvRound(amount * random.log_uniform(150, 2200)), random.uniform(10, 28), 1,
                   random.uniform(0.1, 0.35)});
  for (int left = random.chance(0.3) ? cvCeil(9 * amount) : 0; left > 0; --left) add_lens_drop(stage);
}

void add_snow(Stage& stage, double amount) {
  add_mist(stage, 0.15 + 0.7 * amount);
  add_fall(stage, {cvRound(250 + 1800 * amount), stage.random.uniform(0.5, 5), 2, 0.9});
}

}  // namespace blindspot
