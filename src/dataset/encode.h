#pragma once

#include <opencv2/core.hpp>
#include <string>

namespace blindspot {

/// The bytes of an image file in the format of `extension`, such as ".png".
std::string encode_image(const cv::Mat& pixels, const std::string& extension);

}  // namespace blindspot
