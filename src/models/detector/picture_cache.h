#pragma once

#include <mutex>
#include <span>
#include <unordered_map>

#include "dataset/image.h"

namespace blindspot {

/// Decodes each image once, at the size that training needs, for as many as fit its memory.
/// Any thread may call it.
class PictureCache {
 public:
  explicit PictureCache(int size) : size_(size) {}

  /// The pixels are shared: do not write to them.
  Picture get(const Sample& sample);
  /// Decodes these on all threads, and forgets all others if there would be no room.
  void hold(std::span<const Sample* const> samples);

 private:
  int size_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  std::unordered_map<std::string, Picture> pictures_;
};

}  // namespace blindspot
