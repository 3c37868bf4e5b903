#include "dataset/likeness.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/hash.h"
#include "core/parallel.h"
#include "dataset/image.h"
#include "dataset/image_header.h"

namespace blindspot {
namespace {

int dot(const Fingerprint& a, const Fingerprint& b) {
  int sum = 0;
  for (std::size_t i = 0; i < a.detail.size(); ++i) sum += a.detail[i] * b.detail[i];
  return sum;
}

Fingerprint fingerprint_of(const fs::path& image) {
  constexpr int kSide = Fingerprint::kDetailSide;
  const std::string bytes = read_file(image, kMaxImageBytes);
  Fingerprint print{.digest = digest(bytes)};
  cv::Mat thumbnail;
  cv::resize(decode_image(bytes, image, 3 * kSide), thumbnail, {kSide, kSide}, 0, 0, cv::INTER_AREA);
  cv::Mat colours(Fingerprint::kColourSide, Fingerprint::kColourSide, CV_8UC3, print.colours.data());
  cv::resize(thumbnail, colours, colours.size(), 0, 0, cv::INTER_AREA);

  cv::Mat grey;
  cv::Mat blurred;
  thumbnail.convertTo(thumbnail, CV_32F);
  cv::cvtColor(thumbnail, grey, cv::COLOR_BGR2GRAY);
  cv::blur(grey, blurred, {5, 5});
  grey -= blurred;
  grey.convertTo(cv::Mat(kSide, kSide, CV_8S, print.detail.data()), CV_8S,
                 127 / std::max(1.0, cv::norm(grey, cv::NORM_INF)));
  print.detail_norm = std::sqrt(dot(print, print));
  return print;
}

}  // namespace

std::vector<Fingerprint> take_fingerprints(std::span<const Sample* const> samples, Progress& progress) {
  std::vector<Fingerprint> prints(samples.size());
  parallel_for(samples.size(), progress, "reading images", [&](std::size_t i) {
    try {
      prints[i] = fingerprint_of(samples[i]->image);
    } catch (const Error& error) {
      prints[i].fault = error.what();
    }
  });
  return prints;
}

float likeness(const Fingerprint& a, const Fingerprint& b) {
  return dot(a, b) / std::max(1.0F, a.detail_norm * b.detail_norm);
}

Groups::Groups(std::size_t count) : parents_(count) {
  std::iota(parents_.begin(), parents_.end(), 0);
}

std::size_t Groups::of(std::size_t member) {
  while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
  return member;
}

void Groups::join(std::size_t a, std::size_t b) {
  const auto [low, high] = std::minmax({of(a), of(b)});
  parents_[high] = low;
}

}  // namespace blindspot
