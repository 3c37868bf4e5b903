#include "models/detector/windows.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "models/detector/batch.h"
#include "models/detector/photometric.h"
#include "nn/parallel.h"
#include "roles/sizes.h"

namespace blindspot {
namespace {

constexpr double kMinZoom = 0.7, kMaxZoom = 1.4;
/// Most views are aimed at an object. The rest fall anywhere, so that all background is seen too.
constexpr double kAimedShare = 0.7;
/// The end of training sees whole scenes only, as prediction will.
constexpr double kMosaicUntil = 0.85;
/// A cut object is a label down to the first share of its area, and an ignore region down to the second.
constexpr double kMinLabelled = 0.45, kMinIgnored = 0.1;
/// A large image holds a hundred windows, and decoding it for one would take longer than learning from all of
/// a batch. So a step draws from a pool of a few, some of them new.
constexpr std::size_t kPoolSize = 6, kNewInPool = 2;

/// The offset of an image of `length` along one axis of a cell. `from` to `to` is the part to bring into
/// view.
double place(double length, double cell, double from, double to, Random& random) {
  const auto between = [&](double a, double b) { return random.uniform(std::min(a, b), std::max(a, b)); };
  const double slack = 0.05 * cell;
  const double low = std::min(0.0, cell - length) - slack, high = std::max(0.0, cell - length) + slack;
  return between(std::clamp(-from, low, high), std::clamp(cell - to, low, high));
}

void add_labels(const std::vector<Object>& objects, const cv::Matx23d& warp, const cv::Rect& cell,
                Picture& window) {
  for (const Object& object : objects) {
    const Box& from = object.box;
    const double left = warp(0, 0) * (warp(0, 0) < 0 ? from.right() : from.x) + warp(0, 2);
    const double zoom = warp(1, 1);
    const Box whole{left, zoom * from.y + warp(1, 2), zoom * from.width, zoom * from.height};
    const Box seen = intersection(whole, Box(0, 0, cell.width, cell.height));
    const double share = seen.area() / whole.area();
    if (seen.empty() || (!object.ignore && share < kMinIgnored)) continue;
    window.objects.push_back(
        {object.label, seen.moved(cell.x, cell.y), object.ignore || share < kMinLabelled});
  }
}

}  // namespace

std::vector<Picture> Windows::batch(int step, Portion part) {
  const std::size_t count = job_.recipe.batch;
  if (job_.recipe.size > kTileSide) {
    pool_.resize(kPoolSize);
    for (std::size_t i = 0; i < kPoolSize; ++i) pool_[i] = &job_.train[sample_at(step * kNewInPool + i)];
    cache_.hold(pool_);
  }
  std::vector<const Sample*> samples(count);
  for (std::size_t i = 0; i < count; ++i)
    samples[i] = pool_.empty() ? &job_.train[sample_at(step * count + i)] : pool_[i % kPoolSize];

  const bool may_mix = step < kMosaicUntil * job_.steps;
  std::vector<Picture> windows(part.count);
  nn::for_each_index(part.count, [&](std::int64_t i) {
    Random random(derive_seed(job_.seed, "window", step * count + part.first + i));
    windows[i] = window(*samples[part.first + i], may_mix, random);
    if (!may_mix || !random.chance(job_.recipe.mixup)) return;
    const Picture other = window(any_sample(random), may_mix, random);
    const double share = random.uniform(0.4, 0.6);
    cv::addWeighted(windows[i].pixels, share, other.pixels, 1 - share, 0, windows[i].pixels);
    std::ranges::copy(other.objects, std::back_inserter(windows[i].objects));
  });
  return windows;
}

std::size_t Windows::sample_at(std::size_t position) {
  const std::size_t count = job_.train.size();
  if (order_.empty() || position / count != epoch_) {
    epoch_ = position / count;
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    Random(derive_seed(job_.seed, "epoch", epoch_)).shuffle(order_);
  }
  return order_[position % count];
}

const Sample& Windows::any_sample(Random& random) const {
  return pool_.empty() ? random.pick(job_.train) : *random.pick(pool_);
}

Picture Windows::window(const Sample& first, bool may_mosaic, Random& random) {
  const int width = job_.recipe.window_width, height = job_.recipe.window_height;
  Picture window{cv::Mat(height, width, CV_8UC3)};
  if (!may_mosaic || !random.chance(job_.recipe.mosaic)) {
    draw_view(first, {0, 0, width, height}, window, random);
    return window;
  }
  const int x = width * random.uniform(0.3, 0.7), y = height * random.uniform(0.3, 0.7);
  draw_view(first, {0, 0, x, y}, window, random);
  for (const cv::Rect cell :
       {cv::Rect(x, 0, width - x, y), cv::Rect(0, y, x, height - y), cv::Rect(x, y, width - x, height - y)}) {
    draw_view(any_sample(random), cell, window, random);
  }
  return window;
}

void Windows::draw_view(const Sample& sample, const cv::Rect& cell, Picture& window, Random& random) {
  const Picture picture = cache_.get(sample);
  const cv::Size2d size = picture.pixels.size();
  double zoom = random.log_uniform(kMinZoom, kMaxZoom);
  Box aim{0, 0, size.width, size.height};
  if (!picture.objects.empty() && random.chance(kAimedShare)) {
    aim = random.pick(picture.objects).box;
    zoom = std::max(kMinZoom / 2, std::min({zoom, cell.width / aim.width, cell.height / aim.height}));
  }
  const bool mirrored = job_.recipe.mirror && random.chance(0.5);
  if (mirrored) aim.x = size.width - aim.right();
  aim = aim.scaled(zoom, zoom);
  const double left = place(size.width * zoom, cell.width, aim.x, aim.right(), random);
  const double top = place(size.height * zoom, cell.height, aim.y, aim.bottom(), random);

  cv::Matx23d warp(mirrored ? -zoom : zoom, 0, mirrored ? left + size.width * zoom : left, 0, zoom, top);
  add_labels(picture.objects, warp, cell, window);
  // Boxes count from a pixel's corner, and OpenCV from its centre.
  warp(0, 2) += (warp(0, 0) - 1) / 2;
  warp(1, 2) += (warp(1, 1) - 1) / 2;
  cv::Mat view = window.pixels(cell);
  cv::warpAffine(picture.pixels, view, warp, cell.size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                 cv::Scalar::all(kPaddingGrey));
  jitter(view, job_.recipe.recolour, random);
  if (random.chance(job_.recipe.heavy_jitter)) jitter_heavily(view, job_.recipe.recolour, random);
}

}  // namespace blindspot
