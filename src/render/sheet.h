#pragma once

#include <span>
#include <string>
#include <vector>

#include "dataset/image.h"

namespace blindspot {

/// Outlines each object in its class's colour, and ignore regions in grey. `texts` is empty, or holds what to
/// write on each object's box.
void draw_boxes(cv::Mat& pixels, std::span<const Object> objects, std::span<const std::string> texts = {});

/// A grid of the pictures with their boxes, each over its caption.
cv::Mat contact_sheet(std::span<const Picture> pictures, std::span<const std::string> captions);

}  // namespace blindspot
