#include <set>

#include "core/disk.h"
#include "core/json.h"
#include "dataset/formats/writers.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

/// Attributes are kept as text; those that were numbers or booleans become so again.
std::string attribute_value(const std::string& text) {
  const bool bare = text == "true" || text == "false" || (parse_number(text) && Json::accept(text));
  return bare ? text : compact(text);
}

/// The id of each item: its own, unless it has none or an earlier item has it, and else one from `next` on.
template <typename Item>
std::vector<std::int64_t> ids_of(const std::vector<Item>& items, std::int64_t& next) {
  std::set<std::int64_t> own;
  for (const Item& item : items) {
    if (item.id) own.insert(*item.id);
  }
  std::set<std::int64_t> given;
  std::vector<std::int64_t> ids;
  for (const Item& item : items) {
    while (own.contains(next)) ++next;
    ids.push_back(item.id && given.insert(*item.id).second ? *item.id : next++);
  }
  return ids;
}

/// Appends one line of a JSON array.
template <typename... Args>
void add_item(std::string& text, fmt::format_string<Args...> format, Args&&... args) {
  text += text.ends_with('[') ? "\n" : ",\n";
  fmt::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
}

std::string outline_of(const Object& object) {
  if (!object.mask.empty()) return object.mask;
  std::string text = "[";
  for (const auto& polygon : object.polygons) {
    text += text.ends_with('[') ? "[" : ",[";
    for (const Point& point : polygon)
      text += fmt::format("{}{},{}", text.ends_with('[') ? "" : ",", point.x, point.y);
    text += ']';
  }
  return text + ']';
}

/// The fields that most annotations lack.
std::string outline_and_attributes(const Object& object) {
  std::string text = R"("segmentation":)" + outline_of(object);
  if (object.attributes.empty()) return text;
  text += R"(,"attributes":{)";
  for (const auto& [name, value] : object.attributes)
    text += compact(name) + ':' + attribute_value(value) + ',';
  text.back() = '}';
  return text;
}

// Written as text, since a tree of a million annotations would take a gigabyte.
std::string coco_text(const std::vector<Category>& classes, const std::vector<Sample>& samples,
                      std::int64_t& next_image) {
  std::int64_t next_category = 1;
  const std::vector<std::int64_t> category_ids = ids_of(classes, next_category);
  const std::vector<std::int64_t> image_ids = ids_of(samples, next_image);

  std::string text = R"({"info":{},"licenses":[],"categories":[)";
  for (std::size_t i = 0; i < classes.size(); ++i) {
    add_item(text, R"({{"id":{},"name":{},"supercategory":""}})", category_ids[i], compact(classes[i].name));
  }
  text += "\n],\"images\":[";
  for (std::size_t i = 0; i < samples.size(); ++i) {
    add_item(text, R"({{"id":{},"file_name":{},"width":{},"height":{}}})", image_ids[i],
             compact(samples[i].name), samples[i].width, samples[i].height);
  }
  text += "\n],\"annotations\":[";
  std::size_t id = 1;  // pycocotools takes a match with annotation 0 for no match.
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const Object& object : samples[i].objects) {
      const Box& box = object.box;
      add_item(
          text,
          R"({{"id":{},"image_id":{},"category_id":{},"bbox":[{},{},{},{}],"area":{},"iscrowd":{:d},{}}})",
          id++, image_ids[i], category_ids[object.label], box.x, box.y, box.width, box.height,
          object.area.value_or(box.area()), object.ignore, outline_and_attributes(object));
    }
  }
  text += "\n]}\n";
  return text;
}

}  // namespace

void write_coco(const Dataset& dataset, const fs::path& folder) {
  std::int64_t next_image = 1;
  for (const std::string_view split : kSplits) {
    for (const Sample& sample : dataset.split(split)) {
      if (sample.id && *sample.id < std::int64_t{1} << 52) next_image = std::max(next_image, *sample.id + 1);
    }
  }
  for (const std::string_view split : kSplits) {
    if (dataset.split(split).empty()) continue;
    write_staged_file(folder / "annotations" / fmt::format("instances_{}.json", split),
                      coco_text(dataset.classes, dataset.split(split), next_image));
  }
}

}  // namespace blindspot
