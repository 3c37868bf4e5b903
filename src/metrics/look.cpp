#include "metrics/look.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "dataset/image.h"

namespace blindspot {
namespace {

constexpr int kThumbnail = 320;

/// The value that `share` of the pixels of an 8-bit image lie below. Each level is taken as evenly filled.
double quantile(const cv::Mat& grey, double share) {
  std::array<int, 256> counts{};
  for (const std::uint8_t level : std::span(grey.ptr(), grey.total())) ++counts[level];
  double left = share * grey.total();
  int level = 0;
  while (left > counts[level]) left -= counts[level++];
  return level + left / counts[level];
}

/// The size of a filter's response at each pixel.
cv::Mat response(const cv::Mat& grey, const cv::Mat& across, const cv::Mat& down) {
  cv::Mat filtered;
  cv::sepFilter2D(grey, filtered, CV_16S, across, down);
  cv::convertScaleAbs(filtered, filtered);
  return filtered;
}

double edge_strength(const cv::Mat& grey) {
  const cv::Mat slope(cv::Vec2f(-1, 1));
  const cv::Mat mean(cv::Vec3f(0.25, 0.5, 0.25));
  return quantile(cv::max(response(grey, slope, mean), response(grey, mean, slope)), 0.98);
}

struct Figure {
  const char* value;
  double Look::* member;
  double sign;   ///< Which way is worse.
  double ratio;  ///< The least change that deserves the name.

  double badness(const Look& look) const { return sign * std::log(look.*member); }
};

constexpr std::array<Figure, 5> kFigures{{{"dark", &Look::brightness, -1, 1.2},
                                          {"hazy", &Look::contrast, -1, 1.2},
                                          {"blurred", &Look::sharpness, -1, 1.2},
                                          {"noisy", &Look::noise, 1, 1.5},
                                          {"glaring", &Look::highlights, 1, 2}}};

std::vector<double> sorted_badness(const Figure& figure, std::span<const Look> looks) {
  std::vector<double> values;
  for (const Look& look : looks) values.push_back(figure.badness(look));
  std::ranges::sort(values);
  return values;
}

/// Otsu's cut: the last of the sorted values before the split that explains most of their variance.
double natural_cut(std::span<const double> values) {
  const double mean = std::reduce(values.begin(), values.end()) / values.size();
  double cut = values.back();
  double best = 0;
  double excess = 0;
  for (std::size_t count = 1; count < values.size(); ++count) {
    excess += values[count - 1] - mean;
    const double explained = excess * excess / count / (values.size() - count);
    if (explained <= best) continue;
    best = explained;
    cut = values[count - 1];
  }
  return cut;
}

}  // namespace

Look measure_look(const cv::Mat& pixels) {
  const bool large = std::max(pixels.cols, pixels.rows) > kThumbnail;
  cv::Mat grey;
  cv::cvtColor(large ? resized({pixels, {}}, kThumbnail).pixels : pixels, grey, cv::COLOR_BGR2GRAY);
  cv::Mat blurred;
  cv::GaussianBlur(grey, blurred, {}, 2);
  const cv::Mat curvature(cv::Vec3f(1, -2, 1));  // Both ways, this is Immerkær's noise filter.

  // The constants keep a figure that is too small to see from looking large as a ratio.
  const double level = cv::mean(grey)[0] + 1;
  const double shadows = quantile(grey, 0.05);
  const double lights = quantile(grey, 0.95);
  return {.brightness = level / 256,
          .contrast = (lights - shadows) / (lights + shadows),
          .sharpness = edge_strength(grey) / edge_strength(blurred),
          .noise = quantile(response(grey, curvature, curvature), 0.25) / level + 0.02,
          .highlights = static_cast<double>(cv::countNonZero(grey >= 245)) / grey.total() + 0.01};
}

std::vector<Look> measure_looks(std::span<const Sample> samples, Progress& progress) {
  std::vector<Look> looks(samples.size());
  parallel_for(samples.size(), progress, "Measuring light and sharpness",
               [&](std::size_t i) { looks[i] = measure_look(load_picture(samples[i], kThumbnail).pixels); });
  return looks;
}

std::vector<Look> usual_looks(std::span<const Sample> samples, Progress& progress) {
  std::vector<Sample> some;
  for (std::size_t i = 0; i < samples.size(); i += samples.size() / 1000 + 1) {
    if (fs::is_regular_file(samples[i].image)) some.push_back(samples[i]);
  }
  return measure_looks(some, progress);
}

std::vector<LookGroup> group_by_look(std::span<const Look> looks, std::span<const Look> training) {
  std::vector<LookGroup> groups;
  if (looks.empty()) return groups;
  for (const Figure& figure : kFigures) {
    const std::vector<double> values = sorted_badness(figure, looks);
    const std::vector<double> known = sorted_badness(figure, training);
    const std::vector<double>& usual = known.empty() ? values : known;
    const double visible = usual[(usual.size() - 1) / 2] + std::log(figure.ratio);
    const auto add_group = [&](double cut) {
      const auto first = std::ranges::upper_bound(values, cut);
      if (first == values.end() || first[(values.end() - first) / 2] < visible) return;
      LookGroup group{.value = figure.value};
      for (std::size_t i = 0; i < looks.size(); ++i) {
        if (figure.badness(looks[i]) > cut) group.images.push_back(i);
      }
      if (groups.empty() || groups.back().value != group.value || groups.back().images != group.images) {
        groups.push_back(std::move(group));
      }
    };
    add_group(natural_cut(values));
    if (!known.empty()) add_group(std::max(known[known.size() * 95 / 100], visible));
  }
  return groups;
}

}  // namespace blindspot
