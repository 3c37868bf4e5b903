#include "dataset/image.h"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "dataset/encode.h"
#include "dataset/image_header.h"

namespace blindspot {

cv::Mat read_image(const fs::path& path) {
  return decode_image(read_file(path, kMaxImageBytes), path);
}

cv::Mat decode_image(std::string_view bytes, const fs::path& path, std::optional<int> least_side) {
  // OpenCV would print its own account of a broken file beside our error.
  [[maybe_unused]] static const auto earlier =
      cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  const ImageHeader header = require_whole_image(bytes, path);
  // Only JPEG's decoder can skip detail; for the others OpenCV decodes it all and picks pixels.
  const int spare =
      least_side && bytes.starts_with("\xFF\xD8") ? std::min(header.width, header.height) / *least_side : 1;
  const int mode = spare >= 8   ? cv::IMREAD_REDUCED_COLOR_8
                   : spare >= 4 ? cv::IMREAD_REDUCED_COLOR_4
                   : spare >= 2 ? cv::IMREAD_REDUCED_COLOR_2
                                : cv::IMREAD_COLOR;
  cv::Mat pixels = cv::imdecode(
      {reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())}, mode);
  if (pixels.empty()) throw Error("{} is not a readable image", path.string());
  return pixels;
}

std::string encode_image(const cv::Mat& pixels, const std::string& extension) {
  std::vector<unsigned char> bytes;
  cv::imencode(extension, pixels, bytes);
  return {bytes.begin(), bytes.end()};
}

void write_image(const fs::path& path, const cv::Mat& pixels) {
  write_file(path, encode_image(pixels, path.extension()));
}

cv::Rect pixels_of(const Box& box, cv::Size picture) {
  const Box inside = intersection(box, {0, 0, 1.0 * picture.width, 1.0 * picture.height});
  if (inside.empty()) return {};
  return cv::Rect(cv::Point(cvFloor(inside.x), cvFloor(inside.y)),
                  cv::Point(cvCeil(inside.right()), cvCeil(inside.bottom()))) &
         cv::Rect({}, picture);
}

Picture resized(const Picture& picture, int long_side) {
  const cv::Size from = picture.pixels.size();
  const double scale = static_cast<double>(long_side) / std::max(from.width, from.height);
  const cv::Size to(std::max(1, cvRound(from.width * scale)), std::max(1, cvRound(from.height * scale)));
  if (to == from) return picture;

  Picture result{.objects = picture.objects};
  // Down to a half, interpolation still reads every pixel, at a tenth of the cost of averaging areas.
  cv::resize(picture.pixels, result.pixels, to, 0, 0, scale < 0.5 ? cv::INTER_AREA : cv::INTER_LINEAR);
  const double across = static_cast<double>(to.width) / from.width;
  const double down = static_cast<double>(to.height) / from.height;
  for (Object& object : result.objects) object.scale(across, down);
  return result;
}

Picture load_picture(const Sample& sample, int max_side) {
  const Picture whole{read_image(sample.image), sample.objects};
  return std::max(whole.pixels.cols, whole.pixels.rows) > max_side ? resized(whole, max_side) : whole;
}

}  // namespace blindspot
