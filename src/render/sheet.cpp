#include "render/sheet.h"

#include <opencv2/imgproc.hpp>
#include <sstream>

#include "render/light.h"

namespace blindspot {
namespace {

constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;
constexpr int kTileSide = 400;
constexpr int kGap = 6;
constexpr int kCaptionLines = 3;
constexpr int kLineHeight = 15;
constexpr double kCaptionScale = 0.42;

cv::Scalar colour_of(const Object& object) {
  static const std::array<cv::Scalar, 8> kPalette{{{80, 220, 80},
                                                   {60, 170, 255},
                                                   {255, 190, 70},
                                                   {220, 110, 255},
                                                   {70, 235, 245},
                                                   {110, 110, 255},
                                                   {220, 230, 90},
                                                   {255, 150, 170}}};
  return object.ignore ? cv::Scalar::all(150) : kPalette[object.label % kPalette.size()];
}

std::vector<std::string> wrapped(const std::string& text, int width) {
  std::vector<std::string> lines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (lines.empty() ||
        cv::getTextSize(lines.back() + ' ' + word, kFont, kCaptionScale, 1, nullptr).width > width) {
      lines.push_back(word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  if (lines.size() > kCaptionLines) {
    lines.resize(kCaptionLines);
    lines.back() += "...";
  }
  return lines;
}

}  // namespace

void draw_boxes(cv::Mat& pixels, std::span<const Object> objects, std::span<const std::string> texts) {
  const int thickness = std::max(1, cvRound(std::max(pixels.cols, pixels.rows) / 700.0));
  const double scale = 0.4 * thickness;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const cv::Rect area = pixels_of(objects[i].box, pixels.size());
    if (area.empty()) continue;
    cv::rectangle(pixels, area, colour_of(objects[i]), thickness);
    if (i >= texts.size() || texts[i].empty()) continue;
    int descent = 0;
    const cv::Size text = cv::getTextSize(texts[i], kFont, scale, thickness, &descent);
    const cv::Size tab(text.width + 2, text.height + descent + 1);
    const cv::Point corner(std::max(0, std::min(area.x, pixels.cols - tab.width)),
                           std::max(0, area.y - tab.height));
    cv::rectangle(pixels, cv::Rect(corner, tab), colour_of(objects[i]), cv::FILLED);
    cv::putText(pixels, texts[i], corner + cv::Point(1, text.height + 1), kFont, scale, {}, thickness,
                cv::LINE_AA);
  }
}

cv::Mat contact_sheet(std::span<const Picture> pictures, std::span<const std::string> captions) {
  std::vector<Picture> tiles;
  int tallest = 0;
  for (const Picture& picture : pictures) {
    tiles.push_back(resized(picture, kTileSide));
    tallest = std::max(tallest, tiles.back().pixels.rows);
  }
  const int columns = std::max(1, cvCeil(std::sqrt(tiles.size())));
  const int rows = cvCeil(1.0 * tiles.size() / columns);
  const cv::Size cell(kTileSide + kGap, tallest + kCaptionLines * kLineHeight + 2 * kGap);
  cv::Mat sheet(rows * cell.height + kGap, columns * cell.width + kGap, CV_8UC3, cv::Scalar::all(24));
  for (int i = 0; i < std::ssize(tiles); ++i) {
    const cv::Mat place =
        sheet({cv::Point(i % columns * cell.width + kGap, i / columns * cell.height + kGap), cell});
    cv::Mat tile = place({cv::Point((kTileSide - tiles[i].pixels.cols) / 2, 0), tiles[i].pixels.size()});
    tiles[i].pixels.copyTo(tile);
    draw_boxes(tile, tiles[i].objects);
    cv::Point start(0, tile.rows);
    for (const std::string& line : wrapped(i < std::ssize(captions) ? captions[i] : "", kTileSide)) {
      start.y += kLineHeight;
      cv::putText(place, line, start, kFont, kCaptionScale, cv::Scalar::all(230), 1, cv::LINE_AA);
    }
  }
  return sheet;
}

}  // namespace blindspot
