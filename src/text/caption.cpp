#include "text/caption.h"

#include <fmt/ranges.h>

#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "dataset/image.h"
#include "dataset/plural.h"
#include "dataset/text.h"
#include "roles/perception.h"
#include "text/templates.h"

namespace blindspot {
namespace {

constexpr std::size_t kMaxNamedClasses = 4;
constexpr int kMeasuredSide = 128;
constexpr int kShownSide = 1024;
constexpr std::size_t kShownTogether = 16;

/// The most frequent classes first.
std::string count_in_words(const std::vector<Object>& objects, const std::vector<std::string>& classes) {
  std::map<int, int> counts;
  for (const Object& object : objects) ++counts[object.label];
  std::vector<std::pair<int, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<int, int>::second);

  std::vector<std::string> parts;
  for (const auto& [label, count] : ranked | std::views::take(kMaxNamedClasses)) {
    parts.push_back(fmt::format("{} {}", count, count == 1 ? classes.at(label) : plural(classes.at(label))));
  }
  return fmt::format("{}{}", fmt::join(parts, ", "), ranked.size() > parts.size() ? " and others" : "");
}

/// By the median box. The cuts are COCO's 32 and 96 pixels, as shares of a 640 by 480 image.
const char* size_in_words(std::vector<Object> objects, const cv::Size& image) {
  if (objects.empty()) return "";
  const auto median = objects.begin() + std::ssize(objects) / 2;
  std::ranges::nth_element(objects, median, {}, [](const Object& object) { return object.box.area(); });
  const double side = std::sqrt(median->box.area() / image.area() * 640 * 480);
  return side < 32 ? "small" : side < 96 ? "medium" : "large";
}

/// The first part of the image that holds most of the objects.
const char* place_in_words(const std::vector<Object>& objects, const cv::Size& image) {
  constexpr double kThird = 1.0 / 3;
  constexpr std::array<std::pair<const char*, Box>, 5> kParts = {{
      {"on the left", {0, 0, kThird, 1}},
      {"on the right", {2 * kThird, 0, kThird, 1}},
      {"at the top", {0, 0, 1, kThird}},
      {"at the bottom", {0, 2 * kThird, 1, kThird}},
      {"in the middle", {0.25, 0.25, 0.5, 0.5}},
  }};
  for (const auto& [words, share] : kParts) {
    const Box part = share.scaled(image.width, image.height);
    const cv::Rect2d area(part.x, part.y, part.width, part.height);
    const auto inside = std::ranges::count_if(objects, [&](const Object& object) {
      return area.contains(cv::Point2d(object.box.centre_x(), object.box.centre_y()));
    });
    if (2 * inside > std::ssize(objects)) return words;
  }
  return "spread out";
}

std::string light_in_words(const cv::Mat& pixels) {
  cv::Mat lab;
  cv::cvtColor(pixels, lab, cv::COLOR_BGR2Lab);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(lab, mean, deviation);
  // Lightness runs from 0 to 255, with middle grey at 128; the two colour axes have grey at 128.
  std::string words = mean[0] < 60 ? "dark" : mean[0] < 100 ? "dim" : mean[0] < 170 ? "well lit" : "bright";
  if (deviation[0] < 25) words += ", low contrast";
  if (std::max({std::abs(mean[1] - 128), std::abs(mean[2] - 128), deviation[1], deviation[2]}) < 1.5) {
    words += ", monochrome";
  }
  return words;
}

}  // namespace

std::vector<std::string> caption_samples(std::span<const Sample> samples,
                                         const std::vector<std::string>& classes,
                                         const CaptionOptions& options, Progress& progress) {
  const Template form(options.form);
  std::vector<std::string> captions(samples.size());
  parallel_for(samples.size(), progress, "Captioning", [&](std::size_t index) {
    Picture picture = load_picture(samples[index], kMeasuredSide);
    std::erase_if(picture.objects, [](const Object& object) { return object.ignore; });
    captions[index] = form.fill({{"domain", options.domain},
                                 {"objects", count_in_words(picture.objects, classes)},
                                 {"size", size_in_words(picture.objects, picture.pixels.size())},
                                 {"place", place_in_words(picture.objects, picture.pixels.size())},
                                 {"light", light_in_words(picture.pixels)}});
  });
  return captions;
}

std::vector<std::string> describe_samples(Captioner& captioner, std::span<const Sample> samples,
                                          const std::string& question, Progress& progress) {
  std::vector<std::string> captions;
  for (std::size_t first = 0; first < samples.size(); first += kShownTogether) {
    std::vector<cv::Mat> images(std::min(kShownTogether, samples.size() - first));
    parallel_for(images.size(),
                 [&](std::size_t i) { images[i] = load_picture(samples[first + i], kShownSide).pixels; });
    for (const std::string& answer : captioner.caption(images, question))
      captions.push_back(one_line(answer));
    progress.advance("Captioning", captions.size(), samples.size());
  }
  return captions;
}

}  // namespace blindspot
