#pragma once

#include <cstdint>
#include <string_view>

#include "core/files.h"

namespace blindspot {

inline constexpr std::uintmax_t kMaxImageBytes = 1 << 30;
inline constexpr std::uint64_t kMaxImagePixels = 1 << 28;
inline constexpr std::uint64_t kMaxImageSide = 1 << 20;

/// Images are decoded this many at a time, or fewer once they hold so many pixels.
inline constexpr std::size_t kImagesAtOnce = 16;
inline constexpr std::size_t kPixelsAtOnce = 48 << 20;

struct ImageHeader {
  int width = 0;  ///< Of the upright picture.
  int height = 0;
  int orientation = 1;  ///< EXIF's: 1 is upright, and from 5 to 8 rows are stored as columns.
};

/// Reads no more of a JPEG, PNG, WebP, BMP or TIFF file than tells its size. Refuses one past the limits.
ImageHeader read_image_header(const fs::path& path);

/// Refuses the bytes of an image that is past the limits or cut short. Decoders would fill the rest with
/// grey.
ImageHeader require_whole_image(std::string_view bytes, const fs::path& path);

}  // namespace blindspot
