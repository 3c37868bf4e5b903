#include "models/detector/picture_cache.h"

namespace blindspot {

Picture PictureCache::get(const Sample& sample) {
  constexpr std::size_t kMaxBytes = std::size_t{1} << 30;
  std::unique_lock lock(mutex_);
  if (const auto found = pictures_.find(sample.image); found != pictures_.end()) return found->second;
  lock.unlock();

  Picture picture = resized({read_image(sample.image), sample.objects}, size_);
  lock.lock();
  if (bytes_ < kMaxBytes && pictures_.emplace(sample.image, picture).second) {
    bytes_ += picture.pixels.total() * picture.pixels.elemSize();
  }
  return picture;
}

}  // namespace blindspot
