#include "dataset/video.h"

#include <cstdlib>
#include <memory>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/videoio.hpp>

namespace blindspot {
namespace {

class FfmpegVideo : public Video {
 public:
  // A relative path with a colon in it would be taken for a URL.
  explicit FfmpegVideo(const fs::path& file) : capture_(fs::absolute(file).string(), cv::CAP_FFMPEG) {
    capture_.set(cv::CAP_PROP_ORIENTATION_AUTO, 1);
  }

  bool opened() const { return capture_.isOpened(); }
  std::size_t frame_count() const override {
    return std::clamp(capture_.get(cv::CAP_PROP_FRAME_COUNT), 0.0, 1e12);
  }
  cv::Size size() const override {
    return cv::Size2d(capture_.get(cv::CAP_PROP_FRAME_WIDTH), capture_.get(cv::CAP_PROP_FRAME_HEIGHT));
  }
  bool advance() override { return capture_.grab(); }
  cv::Mat pixels() override {
    cv::Mat frame;
    capture_.retrieve(frame);
    return frame;
  }

 private:
  cv::VideoCapture capture_;
};

}  // namespace
}  // namespace blindspot

blindspot::Video* blindspot_open_video(const std::filesystem::path& file) {
  // Whatever a file is called, FFmpeg also takes it for a playlist, and opens the files that it names.
  setenv("OPENCV_FFMPEG_CAPTURE_OPTIONS", "format_whitelist;mov,matroska,avi,mpeg,mpegts,asf,flv", 1);
  // Both would print their own account of a broken file beside our error.
  setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  auto video = std::make_unique<blindspot::FfmpegVideo>(file);
  return video->opened() ? video.release() : nullptr;
}
