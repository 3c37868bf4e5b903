#include "dataset/image_header.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "core/error.h"

namespace blindspot {
namespace {

using namespace std::string_view_literals;

// These two throw std::out_of_range past the end, which is how the parsers below meet a truncated file.
std::uint32_t big_endian(std::string_view bytes, std::size_t at, int size) {
  std::uint32_t value = 0;
  for (int i = 0; i < size; ++i) value = value << 8 | static_cast<unsigned char>(bytes.at(at + i));
  return value;
}

std::uint32_t little_endian(std::string_view bytes, std::size_t at, int size) {
  return __builtin_bswap32(big_endian(bytes, at, size)) >> (32 - 8 * size);
}

struct Stored {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::uint32_t orientation = 1;
  std::size_t pixels_at = 0;   ///< Where the header ends.
  std::string_view last_mark;  ///< What a whole file has somewhere after that.
};

/// TIFF's first directory, which is also the form of EXIF data.
void parse_tiff(std::string_view bytes, Stored& stored) {
  const auto read = bytes.starts_with("II") ? little_endian : big_endian;
  const std::size_t directory = read(bytes, 4, 4);
  for (std::size_t entry = 0; entry < read(bytes, directory, 2); ++entry) {
    const std::size_t at = directory + 2 + 12 * entry;
    const std::uint32_t tag = read(bytes, at, 2);
    const std::uint32_t value = read(bytes, at + 8, read(bytes, at + 2, 2) == 3 ? 2 : 4);
    if (tag == 256) stored.width = value;
    if (tag == 257) stored.height = value;
    if (tag == 274) stored.orientation = value;
  }
}

std::uint32_t exif_orientation(std::string_view exif) {
  if (exif.starts_with("Exif\0\0"sv)) exif.remove_prefix(6);
  Stored stored;
  try {
    parse_tiff(exif, stored);
  } catch (const std::out_of_range&) {
    return stored.orientation;  // Damaged metadata does not spoil the picture.
  }
  return stored.orientation;
}

Stored parse_jpeg(std::string_view bytes) {
  Stored stored{.last_mark = "\xFF\xD9"};
  for (std::size_t at = 2;; at += 2 + big_endian(bytes, at + 2, 2)) {
    while (bytes.at(at) != '\xFF' || bytes.at(at + 1) == '\xFF' || bytes.at(at + 1) == 0) ++at;
    const std::uint32_t marker = big_endian(bytes, at + 1, 1);
    const std::string_view body = bytes.substr(at + 4, big_endian(bytes, at + 2, 2) - 2);
    if (marker == 0xE1 && body.starts_with("Exif") && stored.orientation == 1) {
      stored.orientation = exif_orientation(body);
    } else if (marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
      stored.height = big_endian(body, 1, 2);
      stored.width = big_endian(body, 3, 2);
    } else if (marker == 0xDA) {
      stored.pixels_at = at;
      return stored;
    }
  }
}

Stored parse_png(std::string_view bytes) {
  Stored stored{.width = big_endian(bytes, 16, 4), .height = big_endian(bytes, 20, 4), .last_mark = "IEND"};
  for (std::size_t at = 8; at + 12 <= bytes.size(); at += std::size_t{12} + big_endian(bytes, at, 4)) {
    if (bytes.substr(at + 4, 4) == "eXIf") stored.orientation = exif_orientation(bytes.substr(at + 8));
    stored.pixels_at = at;
  }
  return stored;
}

Stored parse_webp(std::string_view bytes) {
  const std::string_view kind = bytes.substr(12, 4);
  if (kind == "VP8 ")
    return {.width = little_endian(bytes, 26, 2) & 0x3FFF, .height = little_endian(bytes, 28, 2) & 0x3FFF};
  if (kind == "VP8L") {
    const std::uint32_t bits = little_endian(bytes, 21, 4);
    return {.width = (bits & 0x3FFF) + 1, .height = (bits >> 14 & 0x3FFF) + 1};
  }
  Stored stored{.width = little_endian(bytes, 24, 3) + 1, .height = little_endian(bytes, 27, 3) + 1};
  for (std::size_t at = 12; at + 8 <= bytes.size();
       at += (std::size_t{9} + little_endian(bytes, at + 4, 4)) / 2 * 2) {
    if (bytes.substr(at, 4) == "EXIF") stored.orientation = exif_orientation(bytes.substr(at + 8));
  }
  return stored;
}

Stored parse_bmp(std::string_view bytes) {
  if (little_endian(bytes, 14, 4) == 12)
    return {.width = little_endian(bytes, 18, 2), .height = little_endian(bytes, 20, 2)};
  // A negative height means that rows run from the top.
  const std::int64_t height = static_cast<std::int32_t>(little_endian(bytes, 22, 4));
  return {.width = little_endian(bytes, 18, 4), .height = static_cast<std::uint64_t>(std::abs(height))};
}

Stored parse(std::string_view bytes, const fs::path& path) {
  Stored stored;
  try {
    if (bytes.starts_with("\xFF\xD8")) stored = parse_jpeg(bytes);
    if (bytes.starts_with("\x89PNG")) stored = parse_png(bytes);
    if (bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") stored = parse_webp(bytes);
    if (bytes.starts_with("BM")) stored = parse_bmp(bytes);
    if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv)) parse_tiff(bytes, stored);
  } catch (const std::out_of_range&) {
    throw Error("{} is cut short", path.string());
  }
  if (bytes.starts_with("version https://git-lfs"))
    throw Error("{} is a Git LFS pointer; `git lfs pull` fetches the image", path.string());
  if (stored.width == 0 || stored.height == 0) {
    throw Error("{} is not a JPEG, PNG, WebP, BMP or TIFF image", path.string());
  }
  if (stored.width * stored.height > kMaxImagePixels ||
      std::max(stored.width, stored.height) > kMaxImageSide) {
    throw Error("{} has {} x {} pixels; the limit is {}, and {} a side", path.string(), stored.width,
                stored.height, kMaxImagePixels, kMaxImageSide);
  }
  return stored;
}

Stored parse_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw Error("cannot read {}: {}", path.string(), error.message());
  if (size == 0) throw Error("{} is an empty file", path.string());
  if (size > kMaxImageBytes)
    throw Error("{} has {} bytes; the limit is {}", path.string(), size, kMaxImageBytes);

  // Mapped, since a header may lie anywhere in the file and only its pages are wanted.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (start == MAP_FAILED) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  const auto unmap = [size](void* address) { munmap(address, size); };
  const std::unique_ptr<void, decltype(unmap)> mapping(start, unmap);
  return parse({static_cast<const char*>(start), size}, path);
}

ImageHeader upright(const Stored& stored) {
  ImageHeader header{static_cast<int>(stored.width), static_cast<int>(stored.height)};
  if (stored.orientation >= 1 && stored.orientation <= 8) header.orientation = stored.orientation;
  if (header.orientation >= 5) std::swap(header.width, header.height);
  return header;
}

}  // namespace

ImageHeader read_image_header(const fs::path& path) {
  return upright(parse_file(path));
}

ImageHeader require_whole_image(std::string_view bytes, const fs::path& path) {
  const Stored stored = parse(bytes, path);
  if (bytes.substr(stored.pixels_at).rfind(stored.last_mark) == std::string_view::npos) {
    throw Error("{} is cut short", path.string());
  }
  return upright(stored);
}

}  // namespace blindspot
