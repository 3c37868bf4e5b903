#include "render/demo.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "core/random.h"
#include "dataset/image.h"

namespace blindspot {
namespace {

// Scenes are drawn at twice their final size, for smooth edges.
constexpr int kWidth = 512;
constexpr int kHeight = 384;

enum Kind { kCar, kBus, kTruck };

struct Vehicle {
  Kind kind = kCar;
  cv::Rect box;
  bool oncoming = false;

  /// A part of the box, in shares of its width and height.
  cv::Rect part(double left, double top, double right, double bottom) const {
    return {at(left, top), at(right, bottom)};
  }
  cv::Point at(double x, double y) const {
    return box.tl() + cv::Point(cvRound(x * box.width), cvRound(y * box.height));
  }
  std::array<cv::Point, 2> lamps() const {
    return {at(0.17, kind == kCar ? 0.6 : 0.78), at(0.83, kind == kCar ? 0.6 : 0.78)};
  }
};

struct Road {
  cv::Point vanishing;
  double middle = 0;  ///< At the bottom of the picture, as is the half-width.
  double half_width = 0;

  /// `across` runs from -1 to 1 between the verges, and `nearness` from 0 at the horizon to 1 at the bottom.
  cv::Point at(double across, double nearness) const {
    return {cvRound(std::lerp(vanishing.x, middle + across * half_width, nearness)),
            cvRound(std::lerp(vanishing.y, kHeight, nearness))};
  }
};

cv::Scalar vary(const cv::Scalar& colour, double by, Random& random) {
  cv::Scalar varied = colour * random.uniform(0.85, 1.12);
  for (int c = 0; c < 3; ++c) varied[c] += random.uniform(-by, by);
  return varied;
}

void fill(cv::Mat& canvas, const std::vector<cv::Point>& corners, const cv::Scalar& colour) {
  cv::fillConvexPoly(canvas, corners, colour);
}

void fill(cv::Mat& canvas, cv::Rect area, const cv::Scalar& colour) {
  cv::rectangle(canvas, area, colour, cv::FILLED);
}

int between(int low, int high, Random& random) {
  return low + static_cast<int>(random.index(high - low + 1));
}

void draw_land(cv::Mat& canvas, int horizon, Random& random) {
  const cv::Scalar zenith = vary({225, 165, 105}, 25, random);
  for (int y = 0; y < horizon; ++y)
    canvas.row(y) = zenith + (cv::Scalar(240, 230, 220) - zenith) * (1.0 * y / horizon);
  for (int left = between(0, 5, random); left > 0; --left) {
    const cv::Point centre{between(0, kWidth, random), between(0, horizon / 2, random)};
    cv::ellipse(canvas, centre, {between(25, 70, random), between(6, 14, random)}, 0, 0, 360,
                cv::Scalar::all(245), cv::FILLED);
  }
  for (int left = 4; left > 0; --left) {
    const cv::Point centre{between(0, kWidth, random), horizon};
    const cv::Size axes{between(80, 200, random), between(15, 70, random)};
    cv::ellipse(canvas, centre, axes, 0, 180, 360, vary({135, 145, 105}, 15, random), cv::FILLED);
  }
  for (int left = between(-6, 12, random); left > 0; --left) {
    const cv::Size size{between(18, 45, random), between(20, 85, random)};
    const cv::Point corner{between(0, kWidth, random), horizon - size.height};
    fill(canvas, cv::Rect(corner, size), vary({160, 160, 165}, 25, random));
  }
  const std::array<cv::Scalar, 3> grounds{{{75, 145, 90}, {110, 170, 185}, {70, 120, 110}}};
  canvas.rowRange(horizon, kHeight) = vary(random.pick(grounds), 15, random);
}

void draw_road(cv::Mat& canvas, const Road& road, Random& random) {
  const auto stripe = [&](double across, double half, double from, double to, const cv::Scalar& colour) {
    fill(canvas,
         {road.at(across - half, from), road.at(across + half, from), road.at(across + half, to),
          road.at(across - half, to)},
         colour);
  };
  stripe(0, 1.04, 0, 1, vary({105, 100, 100}, 5, random));
  for (const double verge : {-1, 1}) stripe(verge, 0.008, 0, 1, cv::Scalar::all(225));
  stripe(0, 0.01, 0, 1, {80, 205, 235});
  const double first = random.uniform(0.04, 0.06);
  for (int dash = 0; dash < 9; ++dash) {
    const double from = first * std::pow(1.45, dash);
    for (const double lane : {-0.5, 0.5}) stripe(lane, 0.007, from, from * 1.18, cv::Scalar::all(225));
  }
  for (int tree = 0; tree < 12; ++tree) {
    const double nearness = 0.05 * std::pow(1.25, tree);
    const double side = random.chance(0.5) ? 1 : -1;
    const cv::Point foot = road.at(side * random.uniform(1.3, 3), nearness);
    const int height = cvRound(nearness * random.uniform(110, 190));
    cv::line(canvas, foot, foot - cv::Point(0, height), {45, 70, 95}, 1 + height / 9);
    cv::circle(canvas, foot - cv::Point(0, height), height / 2, vary({55, 115, 55}, 15, random), cv::FILLED);
  }
}

void draw_vehicle(cv::Mat& canvas, const Vehicle& v, Random& random) {
  const std::array<cv::Scalar, 7> paints{{{50, 50, 200},
                                          {190, 110, 40},
                                          {235, 235, 235},
                                          {50, 190, 235},
                                          {90, 150, 60},
                                          {175, 175, 170},
                                          {60, 55, 55}}};
  const cv::Scalar paint = vary(random.pick(paints), 20, random);
  const cv::Scalar glass = vary({95, 70, 50}, 8, random);
  const cv::Scalar rubber = cv::Scalar::all(28);
  fill(canvas, v.part(0.04, 0.86, 0.96, 0.98), cv::Scalar::all(55));
  for (const double wheel : {0.06, 0.76}) fill(canvas, v.part(wheel, 0.8, wheel + 0.18, 1), rubber);
  if (v.kind == kCar) {
    fill(canvas, {v.at(0.22, 0), v.at(0.78, 0), v.at(0.93, 0.45), v.at(0.07, 0.45)}, paint * 0.9);
    fill(canvas, {v.at(0.26, 0.09), v.at(0.74, 0.09), v.at(0.84, 0.41), v.at(0.16, 0.41)}, glass);
    fill(canvas, v.part(0, 0.45, 1, 0.86), paint);
  } else if (v.kind == kBus) {
    fill(canvas, v.part(0, 0, 1, 0.9), paint);
    fill(canvas, v.part(0.25, 0.04, 0.75, 0.12), {40, 170, 245});
    for (const double pane : {0.07, 0.52}) fill(canvas, v.part(pane, 0.16, pane + 0.41, 0.56), glass);
    fill(canvas, v.part(0, 0.62, 1, 0.68), cv::Scalar::all(240));
  } else {
    const cv::Scalar cargo = vary({200, 205, 210}, 25, random);
    fill(canvas, v.part(0, 0, 1, 0.7), cargo);
    for (const double rib : {0.2, 0.49, 0.78})
      fill(canvas, v.part(rib, 0.03, rib + 0.03, 0.68), cargo * 0.65);
    fill(canvas, v.part(0.07, v.oncoming ? 0.33 : 0.7, 0.93, 0.88), paint);
    if (v.oncoming) fill(canvas, v.part(0.14, 0.38, 0.86, 0.58), glass);
  }
  fill(canvas, v.part(0.35, 0.72, 0.65, 0.8), v.oncoming ? rubber : cv::Scalar::all(225));
  for (const cv::Point lamp : v.lamps()) {
    cv::circle(canvas, lamp, v.box.width / 12,
               v.oncoming ? cv::Scalar(215, 235, 240) : cv::Scalar(40, 40, 170), cv::FILLED);
  }
}

/// Far ones first, all inside the picture and none much hidden.
std::vector<Vehicle> place_vehicles(const Road& road, double bus_share, Random& random) {
  const std::array<cv::Size2d, 3> sizes{
      {{0.36, 0.3}, {0.44, 0.55}, {0.44, 0.52}}};  // In half-widths of the road.
  const std::array shares{0.7 - bus_share, bus_share, 0.3};
  const std::size_t wanted = between(2, 6, random);
  std::vector<Vehicle> vehicles;
  for (int attempt = 0; attempt < 60 && vehicles.size() < wanted; ++attempt) {
    const auto kind = static_cast<Kind>(random.weighted(shares));
    const double lane = between(0, 3, random) * 0.5 - 0.75;
    const double nearness = random.uniform(0.25, 0.95);
    const cv::Size size = sizes[kind] * (road.half_width * nearness * random.uniform(0.9, 1.1));
    const cv::Rect box(
        road.at(lane + random.uniform(-0.04, 0.04), nearness) - cv::Point(size.width / 2, size.height), size);
    const auto clashes = [&](const Vehicle& other) {
      return (box & other.box).area() > 0.2 * std::min(box.area(), other.box.area());
    };
    if ((box & cv::Rect(0, 0, kWidth, kHeight)) == box && std::ranges::none_of(vehicles, clashes))
      vehicles.push_back({kind, box, lane < 0});
  }
  std::ranges::stable_sort(vehicles, {}, [](const Vehicle& vehicle) { return vehicle.box.br().y; });
  return vehicles;
}

void fall_night(cv::Mat& canvas, const Road& road, std::span<const Vehicle> vehicles, Random& random) {
  canvas.rowRange(0, road.vanishing.y) *= 0.55;
  cv::multiply(canvas, cv::Scalar(1.15, 0.95, 0.85) * random.uniform(0.2, 0.33), canvas);
  cv::Mat lamps = cv::Mat::zeros(canvas.size(), CV_8UC3);
  for (const Vehicle& vehicle : vehicles) {
    for (const cv::Point lamp : vehicle.lamps()) {
      const auto nearer = [&](const Vehicle& other) { return &other > &vehicle && other.box.contains(lamp); };
      if (std::ranges::any_of(vehicles, nearer)) continue;
      cv::circle(lamps, lamp, 1 + vehicle.box.width / 10,
                 vehicle.oncoming ? cv::Scalar(215, 245, 255) : cv::Scalar(40, 40, 255), cv::FILLED);
    }
  }
  for (int left = between(2, 7, random); left > 0; --left) {
    const cv::Point centre{between(0, kWidth, random),
                           between(road.vanishing.y / 3, road.vanishing.y, random)};
    cv::circle(lamps, centre, between(2, 5, random), {130, 210, 255}, cv::FILLED);
  }
  cv::Mat glow;
  cv::blur(lamps, glow, {17, 17});
  cv::blur(glow, glow, {17, 17});
  canvas += lamps + glow * 1.3;
}

void fall_fog(cv::Mat& canvas, const Road& road, Random& random) {
  const double near_share = random.uniform(0.4, 0.6);
  const double brightness = random.uniform(175, 215);
  for (int y = 0; y < kHeight; ++y) {
    const double share = std::lerp(
        0.88, near_share, std::max(0.0, 1.0 * (y - road.vanishing.y) / (kHeight - road.vanishing.y)));
    canvas.row(y).convertTo(canvas.row(y), -1, 1 - share, share * brightness);
  }
}

/// Writes one image and its labels.
void draw_sample(const fs::path& split, const std::string& stem, std::string_view condition, double bus_share,
                 Random random) {
  const Road road{{between(130, 380, random), between(90, 190, random)},
                  random.uniform(190, 320),
                  random.uniform(230, 320)};
  cv::Mat canvas(kHeight, kWidth, CV_8UC3);
  draw_land(canvas, road.vanishing.y, random);
  draw_road(canvas, road, random);
  const std::vector<Vehicle> vehicles = place_vehicles(road, bus_share, random);
  std::string labels;
  for (const Vehicle& vehicle : vehicles) {
    draw_vehicle(canvas, vehicle, random);
    const cv::Rect2d box = vehicle.box;
    labels += fmt::format("{} {:.6f} {:.6f} {:.6f} {:.6f}\n", static_cast<int>(vehicle.kind),
                          (box.x + box.width / 2) / kWidth, (box.y + box.height / 2) / kHeight,
                          box.width / kWidth, box.height / kHeight);
  }
  if (condition == "night") fall_night(canvas, road, vehicles, random);
  if (condition == "fog") fall_fog(canvas, road, random);

  cv::resize(canvas, canvas, {}, 0.5, 0.5, cv::INTER_AREA);
  cv::Mat grain(canvas.size(), CV_16SC3);
  // Given plain numbers, OpenCV 5.0 fills several channels of integers wrongly.
  cv::RNG(random.bits())
      .fill(grain, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(condition == "night" ? 4 : 2));
  cv::add(canvas, grain, canvas, cv::noArray(), CV_8U);
  write_image(split / "images" / (stem + ".jpg"), canvas);
  write_file(split / "labels" / (stem + ".txt"), labels);
}

}  // namespace

fs::path draw_demo(const fs::path& folder, std::uint64_t seed) {
  constexpr std::array kHeldOutConditions{"day", "night", "day", "fog", "day", "night"};
  std::string tags = "file,condition\n";
  for (const auto& [split, count] : {std::pair<std::string, int>{"train", 120}, {"val", 60}, {"test", 80}}) {
    const bool biased = split == "train";
    for (int i = 0; i < count; ++i) {
      const std::string stem = fmt::format("{}-{:03}", split, i);
      const char* condition = biased ? "day" : kHeldOutConditions[i % kHeldOutConditions.size()];
      draw_sample(folder / split, stem, condition, biased ? 0.04 : 0.2, Random(derive_seed(seed, split, i)));
      tags += fmt::format("{}.jpg,{}\n", stem, condition);
    }
  }
  write_file(folder / "tags.csv", tags);
  write_file(folder / "data.yaml",
             "train: train/images\nval: val/images\ntest: test/images\nnames: [car, bus, truck]\n");
  return folder / "data.yaml";
}

}  // namespace blindspot
