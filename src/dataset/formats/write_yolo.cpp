#include <yaml-cpp/yaml.h>

#include "core/disk.h"
#include "core/error.h"
#include "core/parallel.h"
#include "dataset/formats/writers.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

/// A polygon row has no box of its own, so it serves only where the box can be had back from it.
bool needs_box_row(const Object& object) {
  return !object.ignore &&
         (object.polygons.size() != 1 || iou(bounds_of(object.polygons), object.box) < 0.999);
}

/// Eight decimals keep a hundredth of a pixel in the largest image.
void append_fraction(std::string& text, double pixels, int whole) {
  fmt::format_to(std::back_inserter(text), " {}",
                 std::round(std::clamp(pixels / whole, 0.0, 1.0) * 1e8) / 1e8);
}

std::string rows_of(const Sample& sample, bool polygons) {
  if (sample.width == 0 || sample.height == 0) {
    throw Error("YOLO labels need the size of {}, which is missing", sample.name);
  }
  std::string text;
  for (const Object& object : sample.objects) {
    if (object.ignore) continue;
    text += std::to_string(object.label);
    const Box& box = object.box;
    const std::array<Point, 2> centre_and_size{{{box.centre_x(), box.centre_y()}, {box.width, box.height}}};
    for (const Point& point :
         polygons ? std::span(object.polygons[0]) : std::span<const Point>(centre_and_size)) {
      append_fraction(text, point.x, sample.width);
      append_fraction(text, point.y, sample.height);
    }
    text += '\n';
  }
  return text;
}

/// With no `path`, Ultralytics starts from the file's own folder, wherever that is. It insists on `val`.
std::string data_yaml(const Dataset& dataset) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "train" << "images/train" << "val" << "images/val";
  if (!dataset.test.empty()) yaml << "test" << "images/test";
  yaml << "names" << YAML::BeginMap;
  for (int label = 0; const Category& category : dataset.classes)
    yaml << label++ << YAML::DoubleQuoted << category.name;
  yaml << YAML::EndMap << YAML::EndMap;
  return std::string(yaml.c_str()) + '\n';
}

}  // namespace

void write_yolo(const Dataset& dataset, const fs::path& folder, Progress& progress) {
  // Ultralytics misreads a file that mixes box rows with polygon rows.
  const bool polygons = count_objects(dataset, needs_box_row) == 0;
  const std::size_t outlined =
      count_objects(dataset, [](const Object& object) { return !object.polygons.empty(); });
  if (!polygons && outlined > 0) {
    progress.warn(fmt::format("YOLO holds polygons only if every object is one; {} became boxes",
                              counted(outlined, "outline")));
  }
  for (const std::string_view split : kSplits) {
    const std::vector<Sample>& samples = dataset.split(split);
    if (split != "test") fs::create_directories(folder / "images" / split);
    parallel_for(samples.size(), [&](std::size_t i) {
      write_staged_file((folder / "labels" / split / samples[i].name).replace_extension(".txt"),
                        rows_of(samples[i], polygons));
    });
  }
  write_staged_file(folder / "data.yaml", data_yaml(dataset));
}

}  // namespace blindspot
