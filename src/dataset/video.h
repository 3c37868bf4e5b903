#pragma once

#include <opencv2/core.hpp>

#include "core/files.h"

namespace blindspot {

/// A video file, read from its start. The decoders behind it are a library that is loaded on demand.
class Video {
 public:
  virtual ~Video() = default;

  /// As the file states it, which some formats only estimate.
  virtual std::size_t frame_count() const = 0;
  virtual cv::Size size() const = 0;

  /// Moves to the next frame. False at the end.
  virtual bool advance() = 0;
  /// That frame, as upright 8-bit BGR pixels.
  virtual cv::Mat pixels() = 0;
};

}  // namespace blindspot

/// That library's entry point. The caller owns the result, which is null if the file is no readable video.
extern "C" blindspot::Video* blindspot_open_video(const std::filesystem::path& file);
