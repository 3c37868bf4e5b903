#include "dataset/duplicates.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <set>
#include <unordered_map>

#include "core/parallel.h"
#include "core/random.h"
#include "dataset/image.h"

namespace blindspot {
namespace {

constexpr int kTrees = 16;
constexpr std::size_t kLeafSize = 32;

// Differences are in levels out of 255.
constexpr double kCopyThumbnailDifference = 8;
constexpr double kCopyCloseDifference = 24;
constexpr double kShotThumbnailDifference = 32;
constexpr float kShotLikeness = 0.9F;
constexpr float kSceneLikeness = 0.7F;

struct Neighbour {
  float likeness = -2;  ///< Below any correlation, until one is found.
  std::size_t index = 0;
};

/// The most alike first. If even the last shows an image's scene, a camera keeps taking that scene.
using Neighbours = std::array<Neighbour, 4>;

void offer(Neighbours& nearest, Neighbour candidate) {
  const auto known = [&](const Neighbour& other) {
    return other.likeness > -2 && other.index == candidate.index;
  };
  if (candidate.likeness <= nearest.back().likeness || std::ranges::any_of(nearest, known)) return;
  nearest.back() = candidate;
  std::ranges::stable_sort(nearest, std::greater(), &Neighbour::likeness);
}

/// One random-projection tree: halves the images by which of two they are more like, until few enough are
/// left to compare in pairs.
void search(std::span<std::size_t> members, std::span<const Fingerprint> prints, std::uint64_t seed,
            std::vector<Neighbours>& nearest) {
  if (members.size() <= kLeafSize) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      for (const std::size_t other : members.first(i)) {
        const float value = likeness(prints[members[i]], prints[other]);
        offer(nearest[members[i]], {value, other});
        offer(nearest[other], {value, members[i]});
      }
    }
    return;
  }
  const Fingerprint& left = prints[members[derive_seed(seed, "left") % members.size()]];
  const Fingerprint& right = prints[members[derive_seed(seed, "right") % members.size()]];
  std::vector<std::pair<float, std::size_t>> leanings;
  leanings.reserve(members.size());
  for (const std::size_t i : members)
    leanings.emplace_back(likeness(prints[i], left) - likeness(prints[i], right), i);
  std::ranges::sort(leanings);
  std::ranges::copy(leanings | std::views::values, members.begin());
  const std::size_t half = members.size() / 2;
  parallel_for(2, [&](std::size_t side) {
    search(side == 0 ? members.first(half) : members.subspan(half), prints, derive_seed(seed, "side", side),
           nearest);
  });
}

/// The largest difference between two pictures of one size, once `a` has the brightness and contrast of `b`.
double largest_difference(const cv::Mat& a, const cv::Mat& b) {
  cv::Scalar mean_a;
  cv::Scalar mean_b;
  cv::Scalar spread_a;
  cv::Scalar spread_b;
  cv::meanStdDev(a.reshape(1), mean_a, spread_a);
  cv::meanStdDev(b.reshape(1), mean_b, spread_b);
  const double gain = std::clamp((spread_b[0] + 0.1) / (spread_a[0] + 0.1), 0.75, 1.33);
  cv::Mat adjusted;
  a.convertTo(adjusted, -1, gain, std::clamp(mean_b[0] - gain * mean_a[0], -32.0, 32.0));
  return cv::norm(adjusted, b, cv::NORM_INF);
}

double thumbnail_difference(const Fingerprint& a, const Fingerprint& b) {
  return largest_difference(cv::Mat(a.colours, false), cv::Mat(b.colours, false));
}

/// Thumbnails lose small objects, so a copy is confirmed at half the smaller image's size.
bool same_at_close_range(const Sample& a, const Sample& b) {
  std::array pixels{read_image(a.image), read_image(b.image)};
  const cv::Size size((std::min(pixels[0].cols, pixels[1].cols) + 1) / 2,
                      (std::min(pixels[0].rows, pixels[1].rows) + 1) / 2);
  for (cv::Mat& picture : pixels) {
    cv::cvtColor(picture, picture, cv::COLOR_BGR2GRAY);
    cv::resize(picture, picture, size, 0, 0, cv::INTER_AREA);
    cv::GaussianBlur(picture, picture, {3, 3}, 0);
  }
  // A dim picture has dim objects.
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(pixels[1], &darkest, &brightest);
  return largest_difference(pixels[0], pixels[1]) <= kCopyCloseDifference * (brightest - darkest) / 255;
}

bool shows_a_rare_scene(const Neighbours& nearest) {
  return nearest.back().likeness > -2 && nearest.back().likeness < kSceneLikeness;
}

}  // namespace

std::vector<std::size_t> find_duplicates(std::span<const Sample* const> samples,
                                         std::span<const Fingerprint> prints, Progress& progress) {
  Groups groups(samples.size());
  std::unordered_map<std::string_view, std::size_t> by_digest;
  std::vector<std::size_t> distinct;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!prints[i].fault.empty()) continue;
    const auto [first, is_new] = by_digest.emplace(prints[i].digest, i);
    groups.join(first->second, i);
    if (is_new) distinct.push_back(i);
  }

  std::vector<Neighbours> nearest(samples.size());
  for (int tree = 0; tree < kTrees; ++tree) {
    search(distinct, prints, tree, nearest);
    progress.advance("comparing images", tree + 1, kTrees);
  }

  std::set<std::pair<std::size_t, std::size_t>> suspects;
  for (const std::size_t i : distinct) {
    for (std::size_t rank = 0; rank < nearest[i].size(); ++rank) {
      const auto [alike, other] = nearest[i][rank];
      if (alike < kSceneLikeness) break;
      const double difference = thumbnail_difference(prints[i], prints[other]);
      if (alike >= kShotLikeness && difference <= kShotThumbnailDifference &&
          shows_a_rare_scene(nearest[i]) && shows_a_rare_scene(nearest[other])) {
        groups.join(i, other);
      } else if (rank < 2 && difference <= kCopyThumbnailDifference) {
        suspects.insert(std::minmax({i, other}));
      }
    }
  }
  const std::vector pairs(suspects.begin(), suspects.end());
  std::vector<char> confirmed(pairs.size());
  parallel_for(pairs.size(), progress, "confirming copies", [&](std::size_t i) {
    confirmed[i] = same_at_close_range(*samples[pairs[i].first], *samples[pairs[i].second]);
  });
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (confirmed[i]) groups.join(pairs[i].first, pairs[i].second);
  }

  std::vector<std::size_t> firsts(samples.size());
  for (std::size_t i = 0; i < firsts.size(); ++i) firsts[i] = groups.of(i);
  return firsts;
}

}  // namespace blindspot
