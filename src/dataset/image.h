#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "core/files.h"
#include "dataset/dataset.h"

namespace blindspot {

/// An image file as upright 8-bit BGR pixels.
cv::Mat read_image(const fs::path& path);

/// The same, from the bytes of the file at `path`. Where that saves time, the picture comes smaller, but
/// with no side under `least_side`.
cv::Mat decode_image(std::string_view bytes, const fs::path& path, std::optional<int> least_side = {});

/// Writes pixels in the format that the extension names.
void write_image(const fs::path& path, const cv::Mat& pixels);

/// The pixels that a box touches, within a picture.
cv::Rect pixels_of(const Box& box, cv::Size picture);

/// Pixels with their labels, in memory.
struct Picture {
  cv::Mat pixels;  ///< 8-bit BGR.
  std::vector<Object> objects;
};

/// The picture with its longer side made `long_side` pixels, and its labels moved to match.
Picture resized(const Picture& picture, int long_side);

/// A sample's pixels and labels, shrunk if its longer side is over `max_side` pixels.
Picture load_picture(const Sample& sample, int max_side);

}  // namespace blindspot
