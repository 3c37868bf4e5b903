#include "models/detector/picture_cache.h"

#include "core/parallel.h"

namespace blindspot {
namespace {

constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

std::size_t bytes_of(const Picture& picture) {
  return picture.pixels.total() * picture.pixels.elemSize();
}

}  // namespace

Picture PictureCache::get(const Sample& sample) {
  std::unique_lock lock(mutex_);
  if (const auto found = pictures_.find(sample.image); found != pictures_.end()) return found->second;
  lock.unlock();

  Picture picture = resized({read_image(sample.image), sample.objects}, size_);
  lock.lock();
  if (bytes_ < kMaxBytes && pictures_.emplace(sample.image, picture).second) bytes_ += bytes_of(picture);
  return picture;
}

void PictureCache::hold(std::span<const Sample* const> samples) {
  std::unique_lock lock(mutex_);
  if (bytes_ + samples.size() * size_ * size_ * 3 > kMaxBytes) {
    std::erase_if(pictures_, [&](const auto& entry) {
      const bool wanted = std::ranges::contains(samples, fs::path(entry.first), &Sample::image);
      if (!wanted) bytes_ -= bytes_of(entry.second);
      return !wanted;
    });
  }
  lock.unlock();
  parallel_for(samples.size(), [&](std::size_t i) { get(*samples[i]); });
}

}  // namespace blindspot
