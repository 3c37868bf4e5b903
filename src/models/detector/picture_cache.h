#pragma once

#include <mutex>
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

 private:
  int size_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  std::unordered_map<std::string, Picture> pictures_;
};

}  // namespace blindspot
