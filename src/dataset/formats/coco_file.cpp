#include "dataset/formats/coco_file.h"

#include <simdjson.h>

#include <algorithm>

#include "core/error.h"
#include "core/json.h"
#include "core/printable.h"
#include "dataset/formats/draft.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

namespace json = simdjson::ondemand;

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
  const double number = value.type() == json::json_type::string ? value.get_double_in_string().value()
                                                                : value.get_double().value();
  if (std::abs(number) > kMaxNumber) throw Error("{} is too large a number", number);
  return number;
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
  std::string url;
  Sample sample;
  for (json::field field : fields) {
    const std::string_view key = field.escaped_key();
    if (field.value().type() == json::json_type::null) continue;
    if (key == "id") id = id_of(field.value());
    if (key == "file_name") sample.name = text_of(field.value());
    if (key == "coco_url") url = text_of(field.value());
    if (key == "width") sample.width = std::clamp(number_of(field.value()), 0.0, 1e9);
    if (key == "height") sample.height = std::clamp(number_of(field.value()), 0.0, 1e9);
  }
  if (id.empty()) throw Error("an image has no `id`");
  if (sample.name.empty()) sample.name = url.empty() ? id : url.substr(url.rfind('/') + 1);
  sample.id = parse_number<std::int64_t>(id);
  return {id, std::move(sample)};
}

std::pair<std::string, std::string> category_of(json::object fields) {
  std::string id;
  std::string name;
  for (json::field field : fields) {
    if (field.escaped_key() == "id") id = id_of(field.value());
    if (field.escaped_key() == "name" && field.value().type() != json::json_type::null)
      name = trimmed(printable(text_of(field.value())));  // Class lists have one a line.
  }
  if (id.empty()) throw Error("a category has no `id`");
  return {id, name.empty() ? id : name};
}

CocoFile parse(json::document& document, const ReadOptions& options) {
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

/// ":line", and the text from where the parser stopped. Both are empty if it does not know.
std::pair<std::string, std::string> place_in(std::string_view text, json::document& document) {
  const char* at = nullptr;
  if (document.current_location().get(at) != simdjson::SUCCESS) return {};
  const std::string_view before = text.substr(0, at - text.data());
  const std::string_view rest = text.substr(before.size(), 30);
  return {fmt::format(":{}", std::ranges::count(before, '\n') + 1),
          fmt::format(", near {:?}", rest.substr(0, rest.find_first_of("\r\n")))};
}

std::string_view cause_of(simdjson::error_code code) {
  switch (code) {
    case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
    case simdjson::UNCLOSED_STRING:
    case simdjson::EMPTY:
      return "the JSON is cut short";
    case simdjson::UTF8_ERROR:
      return "it is not UTF-8 text; save it as UTF-8";
    case simdjson::INCORRECT_TYPE:
    case simdjson::NUMBER_ERROR:
      return "a value is not the number, list or object that COCO has there";
    case simdjson::TAPE_ERROR:
      return "a comma, colon or bracket is missing or out of place";
    default:
      return simdjson::error_message(code);
  }
}

}  // namespace

CocoFile parse_coco_file(const fs::path& path, const ReadOptions& options) {
  if (fs::file_size(path) > kMaxFileBytes)
    throw Error("{} has over {} bytes, the limit", path.string(), kMaxFileBytes);
  simdjson::padded_string bytes;
  json::parser parser;
  std::optional<json::document> document;
  try {
    bytes = simdjson::padded_string::load(path.native());
    document = parser.iterate(bytes).value();
    return parse(*document, options);
  } catch (const simdjson::simdjson_error& error) {
    const bool has_place = document && error.error() != simdjson::INCOMPLETE_ARRAY_OR_OBJECT;
    const auto [line, near] = has_place ? place_in(bytes, *document) : std::pair<std::string, std::string>();
    throw Error("{}{} is not a valid COCO file: {}{}", path.string(), line, cause_of(error.error()), near);
  } catch (const Error& cause) {
    throw Error("{}: {}", path.string(), cause.what());
  }
}

}  // namespace blindspot
