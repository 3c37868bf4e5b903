#include "render/camera.h"

#include <numbers>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

constexpr int kNoiseTable = 1 << 16;

/// Smears about the centre, so that boxes stay where they are.
void smear(const cv::Mat& from, cv::Mat& to, double length, double angle) {
  const int reach = cvCeil(length / 2);
  cv::Mat1f kernel(2 * reach + 1, 2 * reach + 1, 0.0F);
  for (int step = -8 * reach; step <= 8 * reach; ++step) {
    const double along = step * length / (16 * reach);
    kernel(reach + cvRound(along * std::sin(angle)), reach + cvRound(along * std::cos(angle))) += 1;
  }
  cv::filter2D(from, to, -1, kernel / cv::sum(kernel)[0]);
}

/// Shot noise grows with the root of the light; read noise does not. Most of either is shared by the
/// channels.
void add_noise(Stage& stage, double amount) {
  static const std::vector<float> kNormal = [] {
    Random random(0);
    std::vector<float> values(kNoiseTable);
    for (float& value : values) value = random.normal();
    return values;
  }();
  Random& random = stage.random;
  const float shot = std::pow(0.008 + 0.075 * amount, 2);
  const float read = std::pow(0.007 * amount * random.uniform(0.2, 1), 2);
  const float chroma = stage.may_recolour ? random.uniform(0.1, 0.6) : 0;
  for (int y = 0; y < stage.light.rows; ++y) {
    std::size_t next = random.index(kNoiseTable);
    Colour* row = stage.light[y];
    for (int x = 0; x < stage.light.cols; ++x, next += 3) {
      const float deviation = std::sqrt(shot * std::clamp(row[x][1], 0.0F, 1.0F) + read);
      const float shared = kNormal[next % kNoiseTable];
      row[x] += Colour(shared + chroma * kNormal[(next + 1) % kNoiseTable], shared,
                       shared + chroma * kNormal[(next + 2) % kNoiseTable]) *
                deviation;
    }
  }
}

/// Reinhard's curve, which reaches white at 1 / (1 - strength).
void roll_off(cv::Mat3f& light, float strength) {
  for (float& value : std::span(light.ptr<float>(), 3 * light.total()))
    value /= 1 + strength * std::abs(value);
}

void sharpen(cv::Mat& pixels, double radius, double amount) {
  cv::Mat soft;
  cv::GaussianBlur(pixels, soft, {}, radius);
  cv::addWeighted(pixels, 1 + amount, soft, -amount, 0, pixels);
}

/// A denoiser takes faint detail for noise, and wipes it out with the rest.
void wipe_faint_detail(cv::Mat& pixels, double radius, int levels) {
  cv::Mat soft;
  cv::GaussianBlur(pixels, soft, {}, radius);
  const cv::Scalar reach = cv::Scalar::all(levels);
  pixels = cv::min(cv::max(soft, cv::Mat(pixels - reach)), cv::Mat(pixels + reach));
}

void compress(cv::Mat& pixels, int quality) {
  std::vector<uchar> bytes;
  cv::imencode(".jpg", pixels, bytes, {cv::IMWRITE_JPEG_QUALITY, quality});
  pixels = cv::imdecode(bytes, cv::IMREAD_COLOR);
}

}  // namespace

void add_blur(Stage& stage, double amount) {
  const double length = std::max(1.5, stage.span() / 640 * (2.5 + 8 * amount));
  if (stage.random.chance(0.5)) {
    cv::GaussianBlur(stage.light, stage.light, {}, length / 4);
  } else {
    smear(stage.light, stage.light, length, stage.random.uniform(0, std::numbers::pi));
  }
}

void add_motion(Stage& stage) {
  const double exposure = stage.random.log_uniform(0.01, 0.06);
  for (const Object& object : stage.objects) {
    const Box& box = object.box;
    const double length = std::min(exposure * std::min(box.width, box.height), 0.014 * stage.span());
    const cv::Rect area = pixels_of(grown(box, 0.1), stage.size());
    if (!stage.domain.classes.at(object.label).lamps || length < 1.5 || area.empty()) continue;
    const auto& vanishing = stage.vanishing_point;
    cv::Mat moving;
    smear(stage.light(area), moving, length,
          vanishing ? std::atan2(box.bottom() - vanishing->y, box.centre_x() - vanishing->x) : 0);
    for (int y = area.y; y < area.br().y; ++y) {
      for (int x = area.x; x < area.br().x; ++x) {
        stage.light(y, x) = mix(stage.light(y, x), moving.at<Colour>(y - area.y, x - area.x),
                                roundness(box, x + 0.5, y + 0.5, 0.3F));
      }
    }
  }
}

cv::Mat develop(Stage& stage, const Camera& camera) {
  Random& random = stage.random;
  const double unit = std::max(0.6, stage.span() / 640);
  if (camera.noise > 0) add_noise(stage, camera.noise);
  if (camera.wide_range) roll_off(stage.light, random.uniform(0.4, 0.8));
  cv::Mat pixels = to_srgb(stage.light);
  if (camera.smears) {
    const double radius = unit * random.uniform(1.5, 3.5);
    wipe_faint_detail(pixels, radius, random.uniform(1, 5));
  }
  if (camera.wide_range) {
    const double radius = unit * random.uniform(2.5, 5);
    sharpen(pixels, radius, random.uniform(0.2, 0.9));
  }
  if (camera.smears) {
    if (unit >= 1 && random.chance(0.5)) cv::medianBlur(pixels, pixels, 3);
    cv::GaussianBlur(pixels, pixels, {}, unit * random.log_uniform(0.35, 0.9));
  }
  if (camera.processes && random.chance(camera.smears ? 0.85 : 0.5)) {
    const double radius = unit * random.uniform(1, 2.2);
    sharpen(pixels, radius, random.uniform(0.3, camera.smears ? 1.6 : 0.5));
  }
  if (camera.monochrome) {
    cv::cvtColor(pixels, pixels, cv::COLOR_BGR2GRAY);
    cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2BGR);
  }
  if (camera.processes && random.chance(0.5)) compress(pixels, random.uniform(40, 90));
  return pixels;
}

}  // namespace blindspot
