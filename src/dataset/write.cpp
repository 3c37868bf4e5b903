#include <algorithm>
#include <unordered_set>

#include "core/disk.h"
#include "core/error.h"
#include "core/lock.h"
#include "core/parallel.h"
#include "dataset/formats/writers.h"
#include "dataset/image.h"
#include "dataset/image_header.h"
#include "dataset/io.h"
#include "dataset/paths.h"
#include "dataset/tags.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

/// What YOLO trainers pad pictures with, so detectors already take it for nothing.
const cv::Scalar kGrey = cv::Scalar::all(114);

/// A sample's name as a path that stays inside its folder, and that readers will find again.
std::string safe_name(const Sample& sample) {
  std::string name;
  for (const std::string_view part : parts_of(sample.name)) {
    if (part == "..") continue;
    if (!name.empty()) name += '/';
    // A dot would hide the file, a hash makes a comment of it in a list, and Ultralytics looks for
    // labels by replacing the last "images" in a path.
    if (part.starts_with('.') || part.starts_with('#') || lower(part) == "images") name += '_';
    name += part;
  }
  // Label files are UTF-8 text, and must be able to hold the name.
  const bool utf8 = is_utf8(name);
  std::ranges::replace_if(name, [&](unsigned char c) { return c < ' ' || (c > 127 && !utf8); }, '_');
  if (!is_image(name)) name += is_image(sample.image) ? sample.image.extension().string() : ".jpg";
  if (extension_of(name) == ".jfif") name.replace(name.size() - 4, 4, "jpg");  // Few trainers know it.
  return name.starts_with('.') ? '_' + name : name;
}

/// Gives samples names under which their label files differ too. Returns how many had to change.
std::size_t make_names_safe(Dataset& dataset, Format format) {
  std::size_t changed = 0;
  std::unordered_set<std::string> taken;
  for (const std::string_view split : kSplits) {
    if (format != Format::voc) taken.clear();  // VOC keeps all splits in one folder.
    for (Sample& sample : dataset.split(split)) {
      const std::string safe = safe_name(sample);
      const std::size_t dot = safe.rfind('.');
      std::string name = format == Format::coco
                             ? unused_name(safe, taken)
                             : unused_name(safe.substr(0, dot) + '.', taken) + safe.substr(dot + 1);
      changed += name != sample.name;
      sample.name = std::move(name);
    }
  }
  return changed;
}

cv::Mat with_ignore_regions_masked(cv::Mat pixels, const Sample& sample) {
  cv::Mat mask = cv::Mat::zeros(pixels.size(), CV_8U);
  for (const bool ignore : {true, false}) {
    for (const Object& object : sample.objects) {
      if (object.ignore == ignore) mask(pixels_of(object.box, mask.size())).setTo(ignore);
    }
  }
  return pixels.setTo(kGrey, mask);
}

/// Points the samples at where their images will lie, and returns what copies them there. Labels that came
/// without any images stay so.
std::function<void()> place_images(Dataset& dataset, Format format, const fs::path& folder,
                                   Progress& progress) {
  std::vector<std::pair<fs::path, const Sample*>> copies;
  for (const std::string_view split : kSplits) {
    const fs::path images = format == Format::voc ? folder / "JPEGImages" : folder / "images" / split;
    for (Sample& sample : dataset.split(split))
      copies.emplace_back(std::exchange(sample.image, images / sample.name), &sample);
  }
  if (std::ranges::none_of(copies, [](const auto& copy) { return fs::exists(copy.first); })) {
    progress.warn("no image was found, so only labels are written");
    copies.clear();
  }
  return [copies = std::move(copies), format, &progress] {
    parallel_for(copies.size(), progress, "copying images", [&](std::size_t i) {
      const auto& [original, sample] = copies[i];
      if (format != Format::coco && std::ranges::any_of(sample->objects, &Object::ignore)) {
        write_image(sample->image, with_ignore_regions_masked(read_image(original), *sample));
      } else {
        write_staged_file(sample->image, read_file(original, kMaxImageBytes));
      }
    });
  };
}

void say_what_is_lost(const Dataset& dataset, Format format, Progress& progress) {
  if (format == Format::coco) return;
  const std::string_view name = format == Format::yolo ? "YOLO" : "VOC";
  if (const std::size_t count = count_objects(dataset, [](const Object& object) { return object.ignore; })) {
    progress.warn(fmt::format("{} holds no crowds or ignore regions; painted {} grey", name, count));
  }
  if (std::ranges::any_of(dataset.classes,
                          [](const Category& category) { return category.id.has_value(); })) {
    progress.warn(fmt::format("{} holds no category or image ids; classes keep their order", name));
  }
  if (const std::size_t count = count_objects(
          dataset, [](const Object& object) { return !object.mask.empty() && !object.ignore; })) {
    progress.warn(fmt::format("{} holds no run-length masks; {} became boxes", name, counted(count, "mask")));
  }
  const std::size_t described =
      count_objects(dataset, [](const Object& object) { return !object.attributes.empty(); });
  if (format == Format::yolo && described > 0) {
    progress.warn(fmt::format("YOLO holds no attributes; dropped those of {}", counted(described, "object")));
  }
}

void write_files(Dataset& dataset, Format format, const fs::path& folder, Progress& progress) {
  say_what_is_lost(dataset, format, progress);
  if (const std::size_t changed = make_names_safe(dataset, format)) {
    progress.warn(fmt::format("changed {} that would clash or be misread", counted(changed, "file name")));
  }
  const auto copy_images = place_images(dataset, format, folder, progress);
  const auto write_labels = [&] {
    write_tags(dataset, folder);
    if (format == Format::yolo) write_yolo(dataset, folder, progress);
    if (format == Format::coco) write_coco(dataset, folder);
    if (format == Format::voc) write_voc(dataset, folder, progress);
  };
  // Side by side, since a folder takes only one new file at a time.
  parallel_for(2, [&](std::size_t half) { half == 0 ? copy_images() : write_labels(); });
}

}  // namespace

std::size_t count_objects(const Dataset& dataset, bool (*condition)(const Object&)) {
  std::size_t count = 0;
  for (const std::string_view split : kSplits) {
    for (const Sample& sample : dataset.split(split))
      count += std::ranges::count_if(sample.objects, condition);
  }
  return count;
}

void write_dataset(Dataset dataset, Format format, const fs::path& folder, Progress& progress) {
  // Half a dataset could pass for a whole one, so it is made in a hidden folder. What a killed try has left
  // there is not in the way of the next.
  const fs::path staged = folder / ".unfinished";
  if (!fs::exists(staged) || !entries_of(folder).empty()) make_empty_folder(folder);
  const FileLock lock(staged / kOutputMark, FileLock::kTry);
  if (!lock.held()) throw Error("{} is in use by another run", folder.string());
  for (const fs::directory_entry& entry : entries_of(staged)) fs::remove_all(entry.path());
  try {
    write_files(dataset, format, staged, progress);
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(staged, ignored);
    throw;
  }
  for (const fs::directory_entry& entry : entries_of(staged))
    fs::rename(entry.path(), folder / entry.path().filename());
  fs::rename(staged / kOutputMark, folder / kOutputMark);
  fs::remove(staged);
}

}  // namespace blindspot
