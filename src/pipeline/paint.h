#pragma once

#include "roles/models.h"
#include "roles/painter.h"

namespace blindspot {

/// The long side beyond which an image is shrunk for a painter, unless a size is given.
inline constexpr int kUsualMaxPaintSide = 1024;

/// A picture whose file is named after all that it depends on, and so is finished if that exists.
struct PaintJob {
  fs::path file;
  std::function<PaintRequest()> request;  ///< Any thread may call it.
};

/// One job for each file that is missing.
std::vector<PaintJob> unfinished(std::span<const PaintJob> jobs);

/// Writes each file as its picture is made. Only some requests are in memory at a time.
void paint_files(Painter& painter, std::span<const PaintJob> jobs, Progress& progress);

struct GenerateOptions {
  fs::path out;
  PainterOptions painter;
  std::string prompt;
  std::string negative;
  int count = 1;
  std::uint64_t seed = 0;  ///< Of the first image. The others count up from it.
  std::optional<cv::Size> size;
  std::optional<fs::path> image;
  std::optional<fs::path> mask;
  std::optional<double> strength;
};

/// The `generate` command. Returns the images' files, of which it makes those that are missing.
std::vector<fs::path> generate_images(const GenerateOptions& options, Models& models, Progress& progress);

}  // namespace blindspot
