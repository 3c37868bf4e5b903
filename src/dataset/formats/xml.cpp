// Pascal VOC, which has a file for each image, and CVAT, which has one for all.
#include <algorithm>
#include <map>
#include <mutex>
#include <pugixml.hpp>
#include <set>

#include "core/error.h"
#include "core/parallel.h"
#include "dataset/formats/draft.h"
#include "dataset/image_index.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::uintmax_t kMaxXmlBytes = 1 << 30;

/// The first child with a name, in any letter case.
pugi::xml_node child(pugi::xml_node node, const char* name) {
  return node.find_child([&](pugi::xml_node other) { return strcasecmp(other.name(), name) == 0; });
}

std::string_view text_of(pugi::xml_node node) {
  return trimmed(node.text().get());
}

/// A parsed file, which can say what line a node is on.
class XmlFile {
 public:
  explicit XmlFile(const fs::path& path) : path_(path) {
    const std::string text = read_file(path, kMaxXmlBytes);
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; ++at) line_ends_.push_back(at);
    const pugi::xml_parse_result result = document_.load_buffer(text.data(), text.size());
    if (!result)
      throw Error("{}:{}: broken XML: {}", path.string(), line_at(result.offset), result.description());
  }

  pugi::xml_node root(const char* name) const { return child(document_, name); }
  int line_of(pugi::xml_node node) const { return line_at(node.offset_debug()); }

  [[noreturn]] void refuse(pugi::xml_node node, std::string_view cause) const {
    throw Error("{}:{}: {}", path_.string(), line_of(node), cause);
  }

  double number(pugi::xml_node node, std::string_view name, std::string_view text) const {
    const auto value = parse_decimal(trimmed(text));
    if (!value) refuse(node, fmt::format("`{}` must be a number, and is `{:.40}`", name, text));
    return *value;
  }

 private:
  int line_at(std::ptrdiff_t offset) const {
    return std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1;
  }

  fs::path path_;
  pugi::xml_document document_;
  std::vector<std::ptrdiff_t> line_ends_;
};

/// Numbers classes that files give by name. Threads may share it.
class ClassTable {
 public:
  int label_of(std::string_view name) {
    const std::scoped_lock lock(mutex_);
    return labels_.try_emplace(std::string(name), labels_.size()).first->second;
  }

  /// Gives a draft the classes of `listed`, then the others by name, and renumbers its objects to match.
  void apply(std::vector<Category> listed, Draft& draft) const {
    std::map<std::string, int> places;
    for (int place = 0; const Category& category : listed) places.emplace(category.name, place++);
    std::vector<int> renumbered(labels_.size());
    for (const auto& [name, label] : labels_) {
      const auto [place, is_new] = places.emplace(name, listed.size());
      if (is_new) listed.push_back({.name = name});
      renumbered[label] = place->second;
    }
    for (Entry& entry : draft.entries) {
      for (Object& object : entry.sample.objects) object.label = renumbered[object.label];
    }
    draft.classes = std::move(listed);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, int> labels_;
};

int size_of(std::string_view text) {
  return std::clamp(parse_decimal(text).value_or(0), 0.0, 1e9);
}

Box between(double x1, double y1, double x2, double y2) {
  return bounds_of({{{x1, y1}, {x2, y2}}});
}

Object voc_object(const XmlFile& file, pugi::xml_node node, ClassTable& classes) {
  if (child(node, "robndbox")) file.refuse(node, "oriented boxes are not supported");
  const pugi::xml_node box = child(node, "bndbox");
  const std::string_view name = text_of(child(node, "name"));
  if (!box || name.empty()) file.refuse(node, "an <object> needs a <name> and a <bndbox>");
  const auto edge = [&](const char* side) { return file.number(box, side, text_of(child(box, side))); };
  Object object{.label = classes.label_of(name),
                .box = between(edge("xmin"), edge("ymin"), edge("xmax"), edge("ymax"))};
  for (const char* flag : {"pose", "truncated", "difficult", "occluded"}) {
    const std::string_view value = text_of(child(node, flag));
    if (!value.empty() && value != "0" && value != "Unspecified") object.attributes[flag] = value;
  }
  for (const pugi::xml_node attribute : child(node, "attributes")) {
    object.attributes[std::string(text_of(child(attribute, "name")))] = text_of(child(attribute, "value"));
  }
  return object;
}

/// An entry with no `labels` if the file is some other XML.
Entry voc_entry(const fs::path& path, const fs::path& root, const ImageIndex& index, ClassTable& classes) {
  const XmlFile file(path);
  const pugi::xml_node annotation = file.root("annotation");
  if (!annotation) return {};
  Entry entry{.split = split_in(below(root, path.parent_path())), .labels = path};
  entry.sample.width = size_of(text_of(child(child(annotation, "size"), "width")));
  entry.sample.height = size_of(text_of(child(child(annotation, "size"), "height")));
  for (const pugi::xml_node node : annotation) {
    if (strcasecmp(node.name(), "object") != 0) continue;
    entry.sample.objects.push_back(voc_object(file, node, classes));
    entry.lines.push_back(file.line_of(node));
  }

  // Files get renamed and <filename> does not, so the label file's own name counts first.
  const fs::path stated = text_of(child(annotation, "filename"));
  const fs::path guess = fs::path(path).replace_extension(is_image(stated) ? stated.extension() : ".jpg");
  std::optional<fs::path> image = index.find(below(root, guess), path, entry.split);
  if (!image && is_image(stated)) image = index.find(stated.native(), path, entry.split);
  entry.found = image.has_value();
  entry.sample.image = image.value_or(guess);
  return entry;
}

/// An image that only <filename> ties to a label file belongs to another label file, if that has its name.
void disown_stale_names(std::vector<Entry>& entries) {
  const auto by_own_name = [](const Entry& entry) {
    return lower(entry.labels.stem().native()) == lower(entry.sample.image.stem().native());
  };
  std::set<std::string> owned;
  for (const Entry& entry : entries) {
    if (by_own_name(entry)) owned.insert(entry.sample.image);
  }
  for (Entry& entry : entries) {
    if (by_own_name(entry) || !owned.contains(entry.sample.image)) continue;
    entry.found = false;
    entry.sample.image = fs::path(entry.labels).replace_extension(entry.sample.image.extension());
  }
}

Object cvat_object(const XmlFile& file, pugi::xml_node node, ClassTable& classes) {
  if (node.attribute("rotation").as_double() != 0) file.refuse(node, "oriented boxes are not supported");
  const auto edge = [&](const char* side) { return file.number(node, side, node.attribute(side).value()); };
  Object object{.label = classes.label_of(node.attribute("label").value())};
  if (node.attribute("points")) {
    const std::vector<std::string_view> values = pieces_of(node.attribute("points").value(), ",;");
    std::vector<Point>& polygon = object.polygons.emplace_back();
    for (std::size_t i = 0; i + 1 < values.size(); i += 2) {
      polygon.push_back({file.number(node, "points", values[i]), file.number(node, "points", values[i + 1])});
    }
    object.box = bounds_of(object.polygons);
  } else if (node.attribute("rle")) {
    object.box = {edge("left"), edge("top"), edge("width"), edge("height")};
  } else {
    object.box = between(edge("xtl"), edge("ytl"), edge("xbr"), edge("ybr"));
  }
  if (node.attribute("occluded").as_bool()) object.attributes["occluded"] = "1";
  for (const pugi::xml_node attribute : node.children("attribute")) {
    object.attributes[attribute.attribute("name").value()] = text_of(attribute);
  }
  return object;
}

void add_cvat_image(const XmlFile& file, pugi::xml_node image, Entry entry, ClassTable& classes,
                    Draft& draft) {
  entry.sample = {.name = image.attribute("name").value(),
                  .width = size_of(image.attribute("width").value()),
                  .height = size_of(image.attribute("height").value())};
  if (const auto split = split_named(image.attribute("subset").value()); !split.empty()) entry.split = split;
  for (const pugi::xml_node node : image) {
    const std::string_view shape = node.name();
    if (shape == "box" || shape == "polygon" || shape == "mask") {
      entry.sample.objects.push_back(cvat_object(file, node, classes));
      entry.lines.push_back(file.line_of(node));
    } else if (shape != "tag" && !shape.empty()) {
      draft.problems.push_back({"other_shape", entry.labels, file.line_of(node),
                                fmt::format("a <{}> is no box; left out", shape)});
    }
  }
  draft.entries.push_back(std::move(entry));
}

}  // namespace

Draft read_voc(const Tree& tree, const std::vector<fs::path>& xml_files, Progress& progress) {
  const ImageIndex index(tree.root, tree.files);
  ClassTable classes;
  Draft draft{.format = Format::voc, .entries = std::vector<Entry>(xml_files.size())};
  parallel_for(xml_files.size(), progress, "reading labels",
               [&](std::size_t i) { draft.entries[i] = voc_entry(xml_files[i], tree.root, index, classes); });
  std::erase_if(draft.entries, [](const Entry& entry) { return entry.labels.empty(); });
  disown_stale_names(draft.entries);
  const auto names = find_class_list(tree);
  classes.apply(names ? read_class_list(*names) : std::vector<Category>(), draft);
  apply_split_lists(tree, draft);
  report_unlisted_images(index.images(), draft);
  return draft;
}

Draft read_cvat(const Tree& tree, const std::vector<fs::path>& xml_files) {
  Draft draft{.format = Format::voc};
  ClassTable classes;
  std::vector<Category> listed;
  for (const fs::path& path : xml_files) {
    const XmlFile file(path);
    const pugi::xml_node annotations = file.root("annotations");
    if (annotations.child("track"))
      file.refuse(annotations.child("track"), "tracks are not supported; export as \"CVAT for images\"");
    if (listed.empty()) {
      for (const pugi::xml_node task : annotations.child("meta")) {
        for (const pugi::xml_node label : task.child("labels"))
          listed.push_back({.name = std::string(text_of(label.child("name")))});
      }
    }
    for (const pugi::xml_node image : annotations.children("image")) {
      add_cvat_image(file, image, {.split = split_in(below(tree.root, path)), .labels = path}, classes,
                     draft);
    }
  }
  classes.apply(std::move(listed), draft);
  find_named_images(tree, draft);
  return draft;
}

}  // namespace blindspot
