#include <fmt/format.h>

#include "dataset/formats/xml.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

Object cvat_object(const xml::File& file, pugi::xml_node node, xml::ClassTable& classes) {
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
    object.box = xml::between(edge("xtl"), edge("ytl"), edge("xbr"), edge("ybr"));
  }
  if (node.attribute("occluded").as_bool()) object.attributes["occluded"] = "1";
  for (const pugi::xml_node attribute : node.children("attribute")) {
    object.attributes[attribute.attribute("name").value()] = xml::text_of(attribute);
  }
  return object;
}

void add_cvat_image(const xml::File& file, pugi::xml_node image, Entry entry, xml::ClassTable& classes,
                    Draft& draft) {
  entry.sample = {.name = image.attribute("name").value(),
                  .width = xml::size_of(image.attribute("width").value()),
                  .height = xml::size_of(image.attribute("height").value())};
  if (const auto split = split_named(image.attribute("subset").value()); !split.empty()) entry.split = split;
  for (const pugi::xml_node node : image) {
    const std::string_view shape = node.name();
    if (shape == "box" || shape == "polygon" || shape == "mask") {
      entry.sample.objects.push_back(cvat_object(file, node, classes));
      entry.lines.push_back(file.line_of(node));
      if (shape == "mask") draft.passed_over.insert("masks");
    } else if (shape != "tag" && !shape.empty()) {
      draft.problems.push_back({"other_shape", entry.labels, file.line_of(node),
                                fmt::format("a <{}> is no box; left out", shape)});
    }
  }
  draft.entries.push_back(std::move(entry));
}

}  // namespace

Draft read_cvat(const Tree& tree, const std::vector<fs::path>& xml_files) {
  Draft draft{.format = Format::voc};
  xml::ClassTable classes;
  std::vector<Category> listed;
  for (const fs::path& path : xml_files) {
    const xml::File file(path);
    const pugi::xml_node annotations = file.root("annotations");
    if (annotations.child("track"))
      file.refuse(annotations.child("track"), "tracks are not supported; export as \"CVAT for images\"");
    if (listed.empty()) {
      for (const pugi::xml_node task : annotations.child("meta")) {
        for (const pugi::xml_node label : task.child("labels"))
          listed.push_back({.name = std::string(xml::text_of(label.child("name")))});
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
