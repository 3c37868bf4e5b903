#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/progress.h"
#include "dataset/dataset.h"

namespace cv {
class Mat;
}

namespace blindspot {

/// How an image looks as a whole, measured on a thumbnail. Each figure is above 0.
struct Look {
  double brightness = 0;  ///< Mean luma, up to 1.
  double contrast = 0;   ///< Michelson's, between shadows and highlights. Haze lowers it; dim light does not.
  double sharpness = 0;  ///< How much steeper the strongest edges are than after a blur.
  double noise = 0;      ///< Grain in the flatter parts, relative to brightness.
  double highlights = 0;  ///< The share of pixels that are blown out.
};

/// Takes 8-bit BGR pixels of any size.
Look measure_look(const cv::Mat& pixels);

std::vector<Look> measure_looks(std::span<const Sample> samples, Progress& progress);

/// The looks of up to a thousand of the images that are on disk, which tell what is usual as well as all
/// would.
std::vector<Look> usual_looks(std::span<const Sample> samples, Progress& progress);

struct LookGroup {
  std::string value;  ///< "dark", "hazy", "blurred", "noisy" or "glaring".
  std::vector<std::size_t> images;
};

/// The images that are visibly worse on one figure than the usual `training` image, or without those, than
/// the usual one of `looks`. Each figure is cut where `looks` part most naturally, and also where the
/// training looks end, so a value may come twice.
std::vector<LookGroup> group_by_look(std::span<const Look> looks, std::span<const Look> training);

}  // namespace blindspot
