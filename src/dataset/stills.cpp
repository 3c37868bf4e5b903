#include "dataset/stills.h"

#include <memory>
#include <set>

#include "core/error.h"
#include "core/module.h"
#include "core/parallel.h"
#include "dataset/image.h"
#include "dataset/image_header.h"
#include "dataset/paths.h"
#include "dataset/video.h"

namespace blindspot {
namespace {

/// A video that holds less than this share of the frames that it states has lost its end.
constexpr double kWholeShare = 0.9;

bool is_video(const fs::path& path) {
  static const std::set<std::string> extensions = {".mp4",  ".m4v", ".mov", ".mkv",  ".webm", ".avi", ".mpg",
                                                   ".mpeg", ".ts",  ".mts", ".m2ts", ".wmv",  ".flv", ".3gp"};
  return extensions.contains(extension_of(path));
}

std::unique_ptr<Video> open_video(const fs::path& file) {
  static const auto open =
      load_function<decltype(blindspot_open_video)>("libblindspot_video.so", "blindspot_open_video");
  std::unique_ptr<Video> video(open(file));
  if (!video) throw Error("{} is not a readable video", file.string());
  if (const cv::Size2d size = video->size(); size.area() > kMaxImagePixels) {
    throw Error("{} has {} x {} pixels; the limit is {}", file.string(), size.width, size.height,
                kMaxImagePixels);
  }
  return video;
}

/// A file, as its header describes it.
struct Listed {
  fs::path file;
  std::string name;
  std::size_t pixels = 0;  ///< Of one still.
  std::size_t frames = 1;
};

Listed list_video(const fs::path& file, const std::string& name) {
  const std::unique_ptr<Video> video = open_video(file);
  Listed listed{file, name, static_cast<std::size_t>(video->size().area()), video->frame_count()};
  if (listed.frames > 0) return listed;
  while (video->advance()) ++listed.frames;  // A recording that was never closed states no length.
  return listed;
}

std::vector<Listed> list_files(const fs::path& source) {
  if (std::error_code absent; !fs::exists(source, absent))
    throw Error("there is no file or folder {}", source.string());
  const bool is_folder = fs::is_directory(source);
  std::vector<Listed> files;
  for (const fs::path& file : is_folder ? files_under(source) : std::vector{source}) {
    const std::string name(below(is_folder ? source : source.parent_path(), file));
    if (is_video(file)) {
      files.push_back(list_video(file, name));
    } else if (is_image(file) || !is_folder) {
      const ImageHeader header = read_image_header(file);
      files.push_back({file, name, static_cast<std::size_t>(header.width) * header.height});
    }
  }
  if (files.empty()) throw Error("{} holds no images or videos", source.string());
  return files;
}

class Reader {
 public:
  using Use = std::function<void(std::span<const Still>)>;

  Reader(std::span<const Listed> files, const StillOptions& options, Progress& progress,
         std::string_view task, const Use& use)
      : every_(options.every), most_(options.most), progress_(progress), task_(task), use_(use) {
    for (const Listed& listed : files) total_ += (listed.frames + every_ - 1) / every_;
  }

  void read_image_file(const Listed& listed) {
    if (takes_next()) add({.file = listed.file, .name = listed.name}, listed.pixels);
  }

  void read_video_file(const Listed& listed) {
    const std::unique_ptr<Video> video = open_video(listed.file);
    std::size_t frame = 0;
    for (; video->advance(); ++frame) {
      if (frame % every_ != 0 || !takes_next()) continue;
      Still still{listed.file, frame, fmt::format("{}/{:06}.jpg", listed.name, frame), video->pixels()};
      if (still.pixels.empty()) throw Error("frame {} of {} is not readable", frame, listed.file.string());
      add(std::move(still), listed.pixels);
    }
    if (frame == 0) throw Error("{} has no readable frame", listed.file.string());
    if (frame < kWholeShare * listed.frames) {
      progress_.warn(fmt::format("{} ends after {} of the {} frames that it states", listed.file.string(),
                                 frame, listed.frames));
    }
  }

  void finish() {
    hand_over();
    progress_.advance(task_, total_, total_);
  }

 private:
  bool takes_next() {
    const std::size_t place = seen_++;
    if (!most_) return true;
    const bool takes = taken_ < *most_ && place * *most_ >= taken_ * total_;
    taken_ += takes;
    return takes;
  }

  void add(Still still, std::size_t pixels) {
    stills_.push_back(std::move(still));
    pixels_ += pixels;
    if (stills_.size() >= kImagesAtOnce || pixels_ >= kPixelsAtOnce) hand_over();
  }

  void hand_over() {
    if (stills_.empty()) return;
    parallel_for(stills_.size(), [&](std::size_t i) {
      if (!stills_[i].frame) stills_[i].pixels = read_image(stills_[i].file);
    });
    use_(stills_);
    stills_.clear();
    pixels_ = 0;
    progress_.advance(task_, std::min(seen_, total_), total_);
  }

  std::size_t every_;
  std::optional<std::size_t> most_;
  Progress& progress_;
  std::string_view task_;
  const Use& use_;
  std::size_t total_ = 0, seen_ = 0, taken_ = 0;
  std::vector<Still> stills_;
  std::size_t pixels_ = 0;
};

}  // namespace

void read_stills(const fs::path& source, const StillOptions& options, Progress& progress,
                 std::string_view task, const std::function<void(std::span<const Still>)>& use) {
  const std::vector<Listed> files = list_files(source);
  Reader reader(files, options, progress, task, use);
  for (const Listed& listed : files) {
    if (is_video(listed.file)) {
      reader.read_video_file(listed);
    } else {
      reader.read_image_file(listed);
    }
  }
  reader.finish();
}

}  // namespace blindspot
