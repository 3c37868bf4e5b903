#include <fmt/format.h>

#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "core/disk.h"
#include "core/parallel.h"
#include "dataset/formats/writers.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

void add(pugi::xml_node parent, const char* name, const auto& value) {
  parent.append_child(name).text().set(value);
}

/// Whole pixels, since most readers of VOC fail on anything else. A box keeps at least one.
void add_box(pugi::xml_node node, const Box& box) {
  const auto edges = [](double low, double high) {
    const long first = std::lround(low);
    const long last = std::lround(high);
    if (first < last) return std::pair(first, last);
    const long pixel = std::floor((low + high) / 2);
    return std::pair(pixel, pixel + 1);
  };
  const auto [left, right] = edges(box.x, box.right());
  const auto [top, bottom] = edges(box.y, box.bottom());
  add(node, "xmin", left);
  add(node, "ymin", top);
  add(node, "xmax", right);
  add(node, "ymax", bottom);
}

void add_object(pugi::xml_node node, const Object& object, const std::string& name) {
  add(node, "name", name.c_str());
  std::map<std::string, std::string> attributes = object.attributes;
  const auto take = [&](const char* flag, const char* usual) {
    const auto own = attributes.extract(flag);
    const std::string value = own ? own.mapped() : usual;
    add(node, flag, value == "true" ? "1" : value == "false" ? "0" : value.c_str());
  };
  take("pose", "Unspecified");
  for (const char* flag : {"truncated", "difficult", "occluded"}) take(flag, "0");
  add_box(node.append_child("bndbox"), object.box);
  if (attributes.empty()) return;
  pugi::xml_node list = node.append_child("attributes");
  for (const auto& [key, value] : attributes) {
    const pugi::xml_node attribute = list.append_child("attribute");
    add(attribute, "name", key.c_str());
    add(attribute, "value", value.c_str());
  }
}

std::string xml_of(const Sample& sample, const std::vector<Category>& classes) {
  pugi::xml_document document;
  pugi::xml_node annotation = document.append_child("annotation");
  add(annotation, "folder", "JPEGImages");
  add(annotation, "filename", sample.name.c_str());
  const pugi::xml_node size = annotation.append_child("size");
  add(size, "width", sample.width);
  add(size, "height", sample.height);
  add(size, "depth", 3);
  for (const Object& object : sample.objects) {
    if (!object.ignore) add_object(annotation.append_child("object"), object, classes[object.label].name);
  }
  std::ostringstream text;
  document.save(text);
  return std::move(text).str();
}

bool between_pixels(const Object& object) {
  const auto whole = [](double value) { return std::abs(value - std::round(value)) < 0.01; };
  return !(whole(object.box.x) && whole(object.box.y) && whole(object.box.width) && whole(object.box.height));
}

}  // namespace

void write_voc(const Dataset& dataset, const fs::path& folder, Progress& progress) {
  if (const std::size_t count =
          count_objects(dataset, [](const Object& object) { return !object.polygons.empty(); })) {
    progress.warn(fmt::format("VOC holds no polygons; {} became boxes", counted(count, "outline")));
  }
  if (const std::size_t count = count_objects(dataset, between_pixels)) {
    progress.warn(fmt::format("VOC holds whole pixels; rounded {}", counted(count, "box")));
  }
  for (const std::string_view split : kSplits) {
    const std::vector<Sample>& samples = dataset.split(split);
    parallel_for(samples.size(), [&](std::size_t i) {
      write_staged_file((folder / "Annotations" / samples[i].name).replace_extension(".xml"),
                        xml_of(samples[i], dataset.classes));
    });
    std::string list;
    for (const Sample& sample : samples) list += sample.name.substr(0, sample.name.rfind('.')) + '\n';
    if (!samples.empty()) write_staged_file(folder / "ImageSets/Main" / fmt::format("{}.txt", split), list);
  }
  std::string names;
  for (const Category& category : dataset.classes) names += category.name + '\n';
  write_staged_file(folder / "classes.txt", names);
}

}  // namespace blindspot
