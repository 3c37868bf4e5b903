#include "render/donors.h"

#include <numeric>

#include "core/error.h"
#include "dataset/image.h"
#include "render/layout.h"
#include "render/light.h"
#include "render/matte.h"

namespace blindspot {
namespace {

constexpr int kPerImage = 4;
constexpr std::size_t kCacheBytes = 128 << 20;
constexpr double kMargin = 0.15;

bool can_give(const Sample& sample, const Object& object, int max_side, const DonorRules& rules) {
  const double shrink = std::min(1.0, 1.0 * max_side / std::max(sample.width, sample.height));
  if (object.ignore || std::min(object.box.width, object.box.height) * shrink < rules.min_side) return false;
  if (touches_edge(object.box, sample.width, sample.height)) return false;
  const Box crop = grown(object.box, rules.buffer);
  if (crop.x < 0 || crop.y < 0 || crop.right() > sample.width || crop.bottom() > sample.height) return false;
  for (const char* flag : {"truncated", "occluded"}) {
    const auto found = object.attributes.find(flag);
    if (found != object.attributes.end() && (found->second == "1" || found->second == "true")) return false;
  }
  // A small neighbour inside the box would be pasted along, with no label.
  return std::ranges::none_of(sample.objects, [&](const Object& other) {
    const double shared = intersection(object.box, other.box).area();
    return &other != &object && (shared > 0.1 * object.box.area() || shared > 0.3 * other.box.area());
  });
}

}  // namespace

Donors::Donors(std::span<const Sample> train, std::size_t class_count, int max_side, const DonorRules& rules)
    : by_label_(class_count), max_side_(max_side), rules_(rules) {
  std::vector<std::size_t> order(train.size());
  std::iota(order.begin(), order.end(), 0);
  Random(0).shuffle(order);
  for (const std::size_t index : order) {
    const Sample& sample = train[index];
    std::map<int, int> given;
    for (const Object& object : sample.objects) {
      std::vector<Sample>& donors = by_label_.at(object.label);
      if (donors.size() == rules.per_class || given[object.label] == kPerImage ||
          !can_give(sample, object, max_side, rules))
        continue;
      ++given[object.label];
      donors.push_back({.image = sample.image,
                        .name = sample.name,
                        .width = sample.width,
                        .height = sample.height,
                        .objects = {object}});
    }
  }
}

Cutout Donors::cut_out(const Sample& donor) const {
  Picture picture = load_picture(donor, max_side_);
  Object& object = picture.objects.front();
  if (pixels_of(object.box, picture.pixels.size()).empty()) {
    throw Error("{} is smaller than its labels say", donor.image.string());
  }
  const cv::Rect crop = pixels_of(grown(object.box, kMargin), picture.pixels.size());
  object.box = object.box.moved(-crop.x, -crop.y);
  for (auto& polygon : object.polygons) {
    for (Point& p : polygon) p = {p.x - crop.x, p.y - crop.y};
  }
  const cv::Mat3b pixels = picture.pixels(crop).clone();
  if (!object.polygons.empty()) return {pixels, polygon_mask(object, crop.size(), rules_.fine), object};

  cv::Mat1b mask;
  if (rules_.segmenter != nullptr) {
    const std::scoped_lock lock(segmenter_mutex_);
    mask = rules_.segmenter->segment(pixels, object.box);
  }
  if (!fills(mask, object.box)) mask = guessed_mask(pixels, object.box, rules_.fine);
  return {pixels, rules_.fine ? snapped(mask, pixels) : mask, object};
}

std::shared_ptr<const Cutout> Donors::cut(const Sample& donor) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = cache_.find(&donor); found != cache_.end()) return found->second;
  }
  auto cutout = std::make_shared<const Cutout>(cut_out(donor));
  const std::scoped_lock lock(mutex_);
  if (cached_bytes_ < kCacheBytes && cache_.emplace(&donor, cutout).second)
    cached_bytes_ += 4 * cutout->pixels.total();
  return cutout;
}

}  // namespace blindspot
