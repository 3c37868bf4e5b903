#include "render/light.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {
namespace {

constexpr int kFieldCells = 96;
constexpr int kEncodeSteps = 8191;  // Fine enough that every 8-bit level survives a round trip.

/// `profile` maps the squared distance in radii to a share of the blob's colour, and is 0 beyond `reach`.
void add_blob(cv::Mat3f& light, const Blob& blob, double reach, auto profile) {
  const Box core{blob.centre.x - blob.radius_x, blob.centre.y - blob.radius_y, 2 * blob.radius_x,
                 2 * blob.radius_y};
  const cv::Rect area = pixels_of(grown(core, (reach - 1) / 2), light.size());
  const float step = 1 / blob.radius_x;
  const float start = (0.5 - blob.centre.x) * step;
  for (int y = area.y; y < area.br().y; ++y) {
    const float dy = (y + 0.5 - blob.centre.y) / blob.radius_y;
    Colour* row = light[y];
    for (int x = area.x; x < area.br().x; ++x) {
      const float dx = start + x * step;
      row[x] += blob.colour * std::max(0.0F, profile(dx * dx + dy * dy));
    }
  }
}

}  // namespace

cv::Mat3f to_linear(const cv::Mat& srgb) {
  static const cv::Mat1f kTable = [] {
    cv::Mat1f table(1, 256);
    for (int i = 0; i < 256; ++i) {
      const double v = i / 255.0;
      table(i) = v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
    }
    return table;
  }();
  cv::Mat light;
  cv::LUT(srgb, kTable, light);
  return light;
}

cv::Mat to_srgb(const cv::Mat3f& light) {
  static const auto kTable = [] {
    std::array<uchar, kEncodeSteps + 1> table{};
    for (int i = 0; i <= kEncodeSteps; ++i) {
      const double v = static_cast<double>(i) / kEncodeSteps;
      table[i] = cvRound(255 * (v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055));
    }
    return table;
  }();
  cv::Mat steps;
  light.convertTo(steps, CV_16U, kEncodeSteps);
  cv::Mat srgb(light.size(), CV_8UC3);
  const auto* from = steps.ptr<ushort>();
  std::transform(from, from + 3 * steps.total(), srgb.data,
                 [](int step) { return kTable[std::min(step, kEncodeSteps)]; });
  return srgb;
}

Box grown(const Box& box, double share) {
  return {box.x - share * box.width, box.y - share * box.height, box.width * (1 + 2 * share),
          box.height * (1 + 2 * share)};
}

float roundness(const Box& box, double x, double y, float softness) {
  const float u = 2 * (x - box.centre_x()) / box.width;
  const float v = 2 * (y - box.centre_y()) / box.height;
  return ramp(std::sqrt(std::sqrt(u * u * u * u + v * v * v * v)), 1 + softness / 2, 1 - softness / 2);
}

void add_spot(cv::Mat3f& light, const Blob& blob) {
  add_blob(light, blob, 1.5, [](float squared) {
    const float inside = std::max(0.0F, 1 - squared / 2.25F);
    return inside * inside * inside;
  });
}

void add_glow(cv::Mat3f& light, const Blob& blob) {
  constexpr float kReach = 5;
  constexpr float kAtReach = 1 / ((1 + kReach * kReach) * (1 + kReach * kReach));
  add_blob(light, blob, kReach, [](float squared) { return 1 / ((1 + squared) * (1 + squared)) - kAtReach; });
}

cv::Mat1f clouds(cv::Size size, cv::Size features, Random& random) {
  cv::Mat1f values(features);
  for (float& value : values) value = random.uniform();
  cv::resize(values, values, size, 0, 0, cv::INTER_CUBIC);
  return values;
}

Field::Field(cv::Size picture, const Colour& fill) : picture(picture) {
  const double scale = std::min(1.0, 1.0 * kFieldCells / std::max(picture.width, picture.height));
  cells = cv::Mat3f(cvCeil(picture.height * scale), cvCeil(picture.width * scale), fill);
}

Point Field::centre(int row, int column) const {
  return {(column + 0.5) * picture.width / cells.cols, (row + 0.5) * picture.height / cells.rows};
}

void Field::add(const Blob& blob) {
  const double across = 1.0 * cells.cols / picture.width;
  const double down = 1.0 * cells.rows / picture.height;
  add_glow(cells, {{blob.centre.x * across, blob.centre.y * down},
                   std::max(0.7, blob.radius_x * across),
                   std::max(0.7, blob.radius_y * down),
                   blob.colour});
}

float Field::mean() const {
  const cv::Scalar mean = cv::mean(cells);
  return luminance(Colour(mean[0], mean[1], mean[2]));
}

cv::Mat3f Field::expanded() const {
  cv::Mat3f full;
  cv::resize(cells, full, picture, 0, 0, cv::INTER_LINEAR);
  return full;
}

}  // namespace blindspot
