#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <optional>
#include <span>

#include "core/files.h"
#include "core/progress.h"

namespace blindspot {

/// An image, or a frame of a video.
struct Still {
  fs::path file;
  std::optional<std::size_t> frame;  ///< From 0, in a video.
  /// The name of an image file for it, unique within its source: "north/a.png", "clip.mp4/000120.jpg".
  std::string name;
  cv::Mat pixels;  ///< Upright 8-bit BGR.
};

struct StillOptions {
  std::size_t every = 1;            ///< Takes one in so many of a video's frames.
  std::optional<std::size_t> most;  ///< Takes no more than this in all, spread evenly over the source.
};

/// Hands `use` the stills of an image, a video, or a folder with either at any depth: in natural order, a few
/// at a time. Before the first, it refuses a source with none, and any file whose header is broken.
void read_stills(const fs::path& source, const StillOptions& options, Progress& progress,
                 std::string_view task, const std::function<void(std::span<const Still>)>& use);

}  // namespace blindspot
