#include <simdjson.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/error.h"
#include "core/json.h"
#include "dataset/formats/draft.h"
#include "dataset/image_index.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

namespace json = simdjson::ondemand;

/// One file. Ids are kept as text, since some tools write names for them.
struct CocoFile {
  struct Annotation {
    std::string image;
    std::string category;
    Object object;
    bool has_keypoints = false;
  };
  std::vector<std::pair<std::string, Sample>> images;
  std::vector<std::pair<std::string, std::string>> categories;  ///< Id and name.
  std::vector<Annotation> annotations;
};

std::string text_of(json::value value) {
  if (value.type() == json::json_type::string) return std::string(value.get_string().value());
  return std::string(trimmed(simdjson::to_json_string(value).value()));
}

std::string id_of(json::value value) {
  std::string text = text_of(value);
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

double number_of(json::value value) {
  return value.type() == json::json_type::string ? value.get_double_in_string().value()
                                                 : value.get_double().value();
}

Box box_of(json::array values) {
  std::array<double, 4> numbers{};
  std::size_t count = 0;
  for (json::value value : values) {
    if (count == numbers.size())
      throw Error("a `bbox` has more than four numbers; oriented boxes are not supported");
    numbers[count++] = number_of(value);
  }
  if (count % 4 != 0) throw Error("a `bbox` has fewer than four numbers");
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::vector<std::vector<Point>> polygons_of(json::array rings) {
  std::vector<std::vector<Point>> polygons;
  std::vector<double> numbers;
  const auto close_ring = [&] {
    std::vector<Point> polygon(numbers.size() / 2);
    for (std::size_t i = 0; i < polygon.size(); ++i) polygon[i] = {numbers[2 * i], numbers[2 * i + 1]};
    if (polygon.size() >= 3) polygons.push_back(std::move(polygon));
    numbers.clear();
  };
  for (json::value ring : rings) {
    if (ring.type() == json::json_type::array) {
      for (json::value value : ring.get_array()) numbers.push_back(number_of(value));
      close_ring();
    } else {
      numbers.push_back(number_of(ring));  // Some tools write a lone polygon without the outer list.
    }
  }
  close_ring();
  return polygons;
}

/// Built from the values, since the parser checks only what is read.
std::string mask_of(json::object fields) {
  const auto list_of = [](json::array values) {
    std::string text;
    for (json::value value : values) text += fmt::format("{}{}", text.empty() ? "" : ",", number_of(value));
    return '[' + text + ']';
  };
  std::string size;
  std::string counts;
  for (json::field field : fields) {
    const std::string_view key = field.escaped_key();
    if (key == "size") size = list_of(field.value().get_array());
    if (key != "counts") continue;
    counts = field.value().type() == json::json_type::string ? Json(text_of(field.value())).dump()
                                                             : list_of(field.value().get_array());
  }
  return size.empty() || counts.empty() ? "" : fmt::format(R"({{"size":{},"counts":{}}})", size, counts);
}

CocoFile::Annotation annotation_of(json::object fields, const ReadOptions& options) {
  CocoFile::Annotation annotation;
  Object& object = annotation.object;
  bool has_box = false;
  for (json::field field : fields) {
    const std::string_view key = field.escaped_key();
    json::value value = field.value();
    const json::json_type type = value.type();
    if (type == json::json_type::null) continue;
    if (key == "image_id") {
      annotation.image = id_of(value);
    } else if (key == "category_id") {
      annotation.category = id_of(value);
    } else if (key == "bbox") {
      object.box = box_of(value.get_array());
      has_box = true;
    } else if (key == "area") {
      object.area = number_of(value);
    } else if (key == "iscrowd") {
      object.ignore = type == json::json_type::boolean ? value.get_bool().value() : number_of(value) != 0;
    } else if (key == "segmentation" && type == json::json_type::array && !options.as_stated) {
      object.polygons = polygons_of(value.get_array());
    } else if (key == "segmentation" && type == json::json_type::object && !options.as_stated) {
      object.mask = mask_of(value.get_object());
    } else if (key == "keypoints" && type == json::json_type::array && !options.as_stated) {
      annotation.has_keypoints = value.count_elements().value() > 0;
    } else if (key == "attributes" && type == json::json_type::object && !options.as_stated) {
      for (json::field attribute : value.get_object()) {
        const std::string name(attribute.unescaped_key().value());
        object.attributes[name] = text_of(attribute.value());
      }
    }
  }
  if (!has_box && object.polygons.empty())
    throw Error("an annotation of image {} has no `bbox`", annotation.image);
  if (object.box == Box{}) object.box = bounds_of(object.polygons);
  const auto rotation = object.attributes.find("rotation");
  if (rotation != object.attributes.end() && parse_number(rotation->second).value_or(0) != 0) {
    throw Error("a box of image {} has a rotation; oriented boxes are not supported", annotation.image);
  }
  return annotation;
}

std::pair<std::string, Sample> image_of(json::object fields) {
  std::string id;
  Sample sample;
  for (json::field field : fields) {
    const std::string_view key = field.escaped_key();
    if (field.value().type() == json::json_type::null) continue;
    if (key == "id") id = id_of(field.value());
    if (key == "file_name") sample.name = text_of(field.value());
    if (key == "width") sample.width = std::clamp(number_of(field.value()), 0.0, 1e9);
    if (key == "height") sample.height = std::clamp(number_of(field.value()), 0.0, 1e9);
  }
  if (id.empty()) throw Error("an image has no `id`");
  if (sample.name.empty()) sample.name = id;
  sample.id = parse_number<std::int64_t>(id);
  return {id, std::move(sample)};
}

std::pair<std::string, std::string> category_of(json::object fields) {
  std::string id;
  std::string name;
  for (json::field field : fields) {
    if (field.escaped_key() == "id") id = id_of(field.value());
    if (field.escaped_key() == "name") name = text_of(field.value());
  }
  if (id.empty()) throw Error("a category has no `id`");
  return {id, name.empty() ? id : name};
}

CocoFile parse(std::string_view text, std::size_t capacity, const ReadOptions& options) {
  json::parser parser;
  json::document document = parser.iterate(text, capacity);
  if (document.type() != json::json_type::object) throw Error("this is no COCO dataset: it has no `images`");
  CocoFile file;
  for (json::field field : document.get_object()) {
    const std::string_view key = field.escaped_key();
    if (field.value().type() != json::json_type::array) continue;
    if (key == "images") {
      for (json::object image : field.value().get_array()) file.images.push_back(image_of(image));
    } else if (key == "categories") {
      for (json::object category : field.value().get_array())
        file.categories.push_back(category_of(category));
    } else if (key == "annotations") {
      for (json::object item : field.value().get_array())
        file.annotations.push_back(annotation_of(item, options));
    }
  }
  if (file.categories.size() > kMaxClasses) throw Error("it has more than {} categories", kMaxClasses);
  std::ranges::stable_sort(file.categories, natural_less,
                           [](const auto& pair) -> std::string_view { return pair.first; });
  return file;
}

CocoFile parse_file(const fs::path& path, const ReadOptions& options) {
  if (fs::file_size(path) > kMaxFileBytes)
    throw Error("{} has over {} bytes, the limit", path.string(), kMaxFileBytes);
  try {
    const simdjson::padded_string bytes = simdjson::padded_string::load(path.native());
    return parse(bytes, bytes.size() + simdjson::SIMDJSON_PADDING, options);
  } catch (const simdjson::simdjson_error& error) {
    const auto code = error.error();
    const bool short_file = code == simdjson::INCOMPLETE_ARRAY_OR_OBJECT ||
                            code == simdjson::UNCLOSED_STRING || code == simdjson::EMPTY;
    const std::string_view cause = short_file                     ? "the JSON is cut short"
                                   : code == simdjson::UTF8_ERROR ? "it is not UTF-8 text; save it as UTF-8"
                                                                  : error.what();
    throw Error("{} is not a valid COCO file: {}", path.string(), cause);
  } catch (const Error& cause) {
    throw Error("{}: {}", path.string(), cause.what());
  }
}

/// Adds a file's categories to those of earlier files, which may number the same names differently.
/// Returns the label of each of its ids.
std::unordered_map<std::string, int> merge_categories(const CocoFile& file, std::vector<Category>& classes) {
  std::multimap<std::string, int> earlier;
  std::set<std::optional<std::int64_t>> taken;
  for (int label = 0; const Category& category : classes) {
    earlier.emplace(category.name, label++);
    taken.insert(category.id);
  }
  std::unordered_map<std::string, int> labels;
  for (const auto& [key, name] : file.categories) {
    if (labels.contains(key)) continue;
    const auto id = parse_number<std::int64_t>(key);
    for (auto [same, end] = earlier.equal_range(name); same != end; ++same) {
      if (!labels.contains(key) || classes[same->second].id == id) labels[key] = same->second;
    }
    if (labels.emplace(key, classes.size()).second)
      classes.push_back({name, taken.contains(id) ? std::nullopt : id});
  }
  return labels;
}

void add_file(const fs::path& path, std::string_view split, const ReadOptions& options, Draft& draft) {
  CocoFile file = parse_file(path, options);
  const std::unordered_map<std::string, int> labels = merge_categories(file, draft.classes);
  std::unordered_map<std::string_view, std::size_t> places;
  draft.entries.reserve(draft.entries.size() + file.images.size());
  for (auto& [id, sample] : file.images) {
    if (!places.emplace(id, draft.entries.size()).second)
      throw Error("{}: two images have the id {}", path.string(), id);
    draft.entries.push_back(
        {.sample = std::move(sample), .split = split, .labels = options.as_stated ? fs::path() : path});
  }
  for (auto& [image, category, object, has_keypoints] : file.annotations) {
    if (has_keypoints) draft.passed_over.insert("keypoints");
    const auto place = places.find(image);
    const auto label = labels.find(category);
    if (place == places.end()) {
      draft.problems.push_back(
          {"missing_image", path, 0,
           fmt::format("an annotation is of image {}, which is not in `images`", image)});
    } else if (label != labels.end()) {
      object.label = label->second;
      draft.entries[place->second].sample.objects.push_back(std::move(object));
    } else if (!options.as_stated) {
      throw Error("{}: an annotation has the category {}, which is not in `categories`", path.string(),
                  category);
    }
  }
}

}  // namespace

Draft read_coco(const Tree& tree, const std::vector<fs::path>& json_files, const ReadOptions& options) {
  Draft draft{.format = Format::coco};
  const auto split_of = [&](const fs::path& file) { return split_in(below(tree.root, file)); };
  // A file with no split in its name, beside files that have one, is what they were cut from.
  const bool has_train = std::ranges::count(json_files, "train", split_of) > 0;
  for (const std::string_view split : {"train", "", "val", "test"}) {
    for (const fs::path& file : json_files) {
      if (split_of(file) != split) continue;
      if (split.empty() && has_train) {
        draft.problems.push_back(
            {"unlisted_labels", file, 0, "its name gives no split, as the others' do; left out"});
      } else {
        add_file(file, split, options, draft);
      }
    }
  }
  if (!options.as_stated) find_named_images(tree, draft);
  return draft;
}

}  // namespace blindspot
