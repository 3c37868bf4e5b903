#include "dataset/formats/yolo_labels.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/error.h"
#include "core/parallel.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

/// The folder that is named like a folder of images, but for labels: "train_labels" beside "train_images".
std::optional<fs::path> twin_of(const fs::path& image_folder) {
  const std::string name = image_folder.filename();
  for (const std::string_view images : {"images", "image", "imgs", "img"}) {
    const std::size_t at = lower(name).find(images);
    if (at == std::string::npos) continue;
    for (const char* labels : {"labels", "Labels", "label", "Label", "annotations", "Annotations"}) {
      fs::path twin = image_folder.parent_path() / std::string(name).replace(at, images.size(), labels);
      if (std::error_code absent; fs::is_directory(twin, absent)) return twin;
    }
  }
  return std::nullopt;
}

/// Where the labels of a folder's images may be, the likeliest first.
std::vector<fs::path> label_folders(const fs::path& image_folder) {
  std::vector<fs::path> folders;
  fs::path inside;
  for (fs::path above = image_folder; above.has_relative_path(); above = above.parent_path()) {
    const std::string name = lower(above.filename().native());
    if (name == "images" || name == "jpegimages") {
      for (const fs::directory_entry& entry : entries_of(above.parent_path())) {
        const std::string sibling = lower(entry.path().filename().native());
        if (sibling != "labels" && sibling != "annotations" && sibling != "labeltxt") continue;
        const auto folder = follow(entry.path(), parts_of(inside.native()));
        if (folder) folders.insert(sibling == "labels" ? folders.begin() : folders.end(), *folder);
      }
      break;
    }
    inside = inside.empty() ? above.filename() : above.filename() / inside;
  }
  if (const auto twin = twin_of(image_folder); twin && folders.empty()) folders.push_back(*twin);
  folders.push_back(image_folder);
  return folders;
}

/// Sets Entry::labels for the entries of one folder of images, and reports label files that have no image.
void pair_with_labels(const fs::path& image_folder, const std::vector<Entry*>& entries,
                      std::vector<Problem>& problems) {
  std::unordered_set<std::string> image_stems;
  for (const fs::directory_entry& file : entries_of(image_folder)) {
    if (is_image(file.path())) image_stems.insert(folded(file.path().stem().native()));
  }
  std::unordered_map<std::string, std::vector<fs::path>> by_stem;
  for (const fs::path& folder : label_folders(image_folder)) {
    for (const fs::directory_entry& file : entries_of(folder)) {
      if (extension_of(file.path()) != ".txt") continue;
      std::string stem = folded(file.path().stem().native());
      if (!image_stems.contains(stem) && is_image(stem)) stem.resize(stem.rfind('.'));  // "a.jpg.txt"
      if (image_stems.contains(stem)) {
        by_stem[stem].push_back(file.path());
      } else if (stem != "classes" && stem != "labels" && !stem.starts_with("readme") &&
                 split_named(stem).empty()) {
        problems.push_back({"missing_image", file.path(), 0,
                            "there is no JPEG, PNG, WebP, BMP or TIFF image for these labels"});
      }
    }
  }
  for (Entry* entry : entries) {
    const fs::path stem = entry->sample.image.stem();
    const std::vector<fs::path>& files = by_stem[folded(stem.native())];
    const auto exact = std::ranges::find(files, stem, &fs::path::stem);
    if (!files.empty()) entry->labels = exact == files.end() ? files.front() : *exact;
  }
}

/// Commas part the values of "0,0.5,0.5", but not those of "0 0,5 0,5".
std::vector<std::string_view> values_of(std::string_view row) {
  std::vector<std::string_view> values = pieces_of(row, " \t;|\"");
  const bool decimal_commas = values.size() >= 5 && !values[0].ends_with(',') && values[1] != ",";
  return decimal_commas ? values : pieces_of(row, " \t;|\",");
}

/// Throws the cause alone; the caller knows the file and line.
Object parse_row(const std::vector<std::string_view>& values, std::size_t class_count, bool keypoints) {
  if (values.size() == 10 && !parse_decimal(values[8])) throw Error("oriented boxes are not supported");
  std::vector<double> numbers;
  numbers.reserve(values.size());
  for (const std::string_view value : values) {
    const auto number = parse_decimal(value);
    if (!number) throw Error("`{:.40}` is not a number", value);
    numbers.push_back(*number);
  }
  if (numbers.size() < 5)
    throw Error("a row needs a class and four coordinates, and this has {}",
                counted(numbers.size(), "value"));
  if (numbers[0] < 0 || numbers[0] >= class_count || numbers[0] != std::floor(numbers[0])) {
    throw Error("class {} has no name; classes run from 0 to {}", numbers[0], class_count - 1);
  }
  // An even count ends in a confidence or a track number.
  numbers.resize(keypoints ? 5 : numbers.size() - (numbers.size() + 1) % 2);
  if (std::any_of(numbers.begin() + 1, numbers.end(), [](double value) { return std::abs(value) > 2; })) {
    throw Error("the coordinates look like pixels; YOLO's are fractions of the image, from 0 to 1");
  }

  Object object{.label = static_cast<int>(numbers[0])};
  if (numbers.size() == 5) {
    object.box = {numbers[1] - numbers[3] / 2, numbers[2] - numbers[4] / 2, numbers[3], numbers[4]};
  } else {
    std::vector<Point>& polygon = object.polygons.emplace_back();
    for (std::size_t i = 1; i < numbers.size(); i += 2) polygon.push_back({numbers[i], numbers[i + 1]});
    object.box = bounds_of(object.polygons);
  }
  return object;
}

void read_rows(Entry& entry, std::size_t class_count, bool keypoints) {
  const std::string text = read_text(entry.labels);
  const std::vector<std::string_view> rows = lines_of(text);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::vector<std::string_view> values = values_of(rows[row].substr(0, rows[row].find('#')));
    if (values.empty()) continue;
    try {
      entry.sample.objects.push_back(parse_row(values, class_count, keypoints));
    } catch (const Error& cause) {
      throw Error("{}:{}: {}", entry.labels.string(), row + 1, cause.what());
    }
    entry.lines.push_back(row + 1);
  }
  entry.sample.objects.shrink_to_fit();
}

/// Ultralytics writes an oriented box as a polygon. Opposite sides of one stay equal however the axes are
/// scaled.
void refuse_oriented_boxes(const Draft& draft) {
  constexpr double kRounding = 1e-3;
  const Entry* tilted = nullptr;
  for (const Entry& entry : draft.entries) {
    for (const Object& object : entry.sample.objects) {
      if (object.polygons.empty() || object.polygons[0].size() != 4) return;
      const std::vector<Point>& p = object.polygons[0];
      const bool parallel =
          std::hypot(p[0].x - p[1].x + p[2].x - p[3].x, p[0].y - p[1].y + p[2].y - p[3].y) < kRounding;
      const bool clipped =
          object.box.x <= 0 || object.box.y <= 0 || object.box.right() >= 1 || object.box.bottom() >= 1;
      if (!parallel && !clipped) return;
      if (parallel && !tilted && std::min(std::abs(p[0].x - p[1].x), std::abs(p[0].y - p[1].y)) > kRounding)
        tilted = &entry;
    }
  }
  if (tilted) throw Error("{}: oriented boxes are not supported", tilted->labels.string());
}

/// Where names are given, a number that they skip may have none, but then no box either.
void name_classes_by_number(Draft& draft) {
  const bool has_names = !draft.classes.empty();
  for (const Entry& entry : draft.entries) {
    for (std::size_t i = 0; const Object& object : entry.sample.objects) {
      if (std::ssize(draft.classes) <= object.label) draft.classes.resize(object.label + 1);
      if (has_names && draft.classes[object.label].name.empty())
        throw Error("{}:{}: class {} has no name", entry.labels.string(), entry.lines[i], object.label);
      ++i;
    }
  }
  for (int label = 0; Category& category : draft.classes) {
    if (category.name.empty()) category.name = std::to_string(label);
    ++label;
  }
}

}  // namespace

void read_yolo_labels(Draft& draft, bool keypoints, Progress& progress) {
  std::map<std::string, std::vector<Entry*>> by_folder;
  for (Entry& entry : draft.entries) {
    if (entry.found) by_folder[entry.sample.image.parent_path()].push_back(&entry);
  }
  for (const auto& [folder, entries] : by_folder) pair_with_labels(folder, entries, draft.problems);

  const std::size_t class_count = draft.classes.empty() ? kMaxClasses : draft.classes.size();
  parallel_for(draft.entries.size(), progress, "reading labels", [&](std::size_t index) {
    Entry& entry = draft.entries[index];
    if (entry.found && !entry.labels.empty()) read_rows(entry, class_count, keypoints);
  });
  if (keypoints) draft.passed_over.insert("keypoints");
  refuse_oriented_boxes(draft);
  name_classes_by_number(draft);
}

}  // namespace blindspot
