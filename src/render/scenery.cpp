#include "render/scenery.h"

#include <opencv2/imgproc.hpp>

#include "render/light.h"

namespace blindspot {
namespace {

/// Mirrors, aerials and shadows reach this far past a box.
constexpr double kOverhang = 0.05;
/// A narrower strip than this share of a hole would repeat too often to pass for a scene.
constexpr double kNarrowStrip = 0.15;

/// The pixels from `from` up to `to` in a row.
struct Run {
  int from = 0;
  int to = 0;
  int length() const { return to - from; }
};

/// Runs of open pixels and of covered ones by turns, starting and ending with open ones, which may be empty.
std::vector<Run> runs_in(const uchar* covered, int width) {
  std::vector<Run> runs{{}};
  for (int x = 0; x < width; ++x) {
    if ((covered[x] != 0) != (runs.size() % 2 == 0)) runs.push_back({x, x});
    runs.back().to = x + 1;
  }
  if (runs.size() % 2 == 0) runs.push_back({width, width});
  return runs;
}

/// How far into a strip its reflection looks, `distance` pixels into a hole. A narrow strip is stretched.
int reflected(int distance, int strip, int hole) {
  const double stretch = std::clamp(0.5 * hole / strip, 1.0, 2.5);
  return cv::borderInterpolate(static_cast<int>(distance / stretch), strip, cv::BORDER_REFLECT);
}

void fill(cv::Vec3b* row, Run left, Run hole, Run right) {
  const double narrow = kNarrowStrip * hole.length();
  // The two sides meet nearer the one that has less to give.
  const double meeting =
      std::clamp((left.length() + narrow) / (left.length() + right.length() + 2 * narrow), 0.2, 0.8);
  if (left.length() == 0 || right.length() == 0) {
    for (int x = hole.from; x < hole.to; ++x) {
      row[x] = left.length() > 0
                   ? row[left.to - 1 - reflected(x - hole.from, left.length(), hole.length())]
                   : row[right.from + reflected(hole.to - 1 - x, right.length(), hole.length())];
    }
    return;
  }
  for (int x = hole.from; x < hole.to; ++x) {
    const Colour from_left = row[left.to - 1 - reflected(x - hole.from, left.length(), hole.length())];
    const Colour from_right = row[right.from + reflected(hole.to - 1 - x, right.length(), hole.length())];
    row[x] = mix(from_left, from_right,
                 ramp((x + 0.5F - hole.from) / hole.length(), meeting - 0.2, meeting + 0.2));
  }
}

/// The share of a photo's width that is left beside its objects, roughly.
double openness(const Sample& photo) {
  double widest = 0;
  double area = 0;
  for (const Object& object : photo.objects) {
    widest = std::max(widest, object.box.width / photo.width);
    area += object.box.area() / photo.width / photo.height;
  }
  return std::max(0.02, 1 - std::max(widest, std::sqrt(area)));
}

}  // namespace

void erase_objects(Picture& picture) {
  cv::Mat3b pixels = picture.pixels;
  cv::Mat1b covered(pixels.size(), 0);
  for (const Object& object : picture.objects)
    covered(pixels_of(grown(object.box, kOverhang), pixels.size())) = 255;
  const cv::Scalar plain = cv::mean(pixels, ~covered);

  cv::Mat3b filled = pixels.clone();
  cv::Mat1b wider;
  const int fade = std::max(1, pixels.rows / 64);
  cv::dilate(covered, wider, cv::Mat1b(2 * fade + 1, 1, 1));
  for (int y = 0; y < pixels.rows; ++y) {
    const std::vector<Run> runs = runs_in(wider[y], pixels.cols);
    for (std::size_t i = 1; i < runs.size(); i += 2) {
      if (runs[i].length() == pixels.cols) {
        filled.row(y).setTo(plain);
      } else {
        fill(filled[y], runs[i - 1], runs[i], runs[i + 1]);
      }
    }
  }
  // Rows are filled one by one, so a hole's top and bottom would show as lines.
  cv::Mat1f share;
  wider.convertTo(share, CV_32F, 1 / 255.0);
  cv::blur(share, share, {1, fade | 1});
  cv::blendLinear(filled, pixels, share, 1 - share, picture.pixels);
}

Scenery::Scenery(std::span<const Sample> photos) : photos_(photos) {
  double total = 0;
  for (const Sample& photo : photos) cumulative_weights_.push_back(total += std::pow(openness(photo), 3));
}

const Sample& Scenery::draw(Random& random) const {
  const double lot = random.uniform(0, cumulative_weights_.back());
  return photos_[std::ranges::lower_bound(cumulative_weights_, lot) - cumulative_weights_.begin()];
}

}  // namespace blindspot
