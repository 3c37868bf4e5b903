#include <set>

#include "core/parallel.h"
#include "dataset/formats/xml.h"
#include "dataset/image_index.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

using xml::child;
using xml::text_of;

Object voc_object(const xml::File& file, pugi::xml_node node, xml::ClassTable& classes) {
  if (child(node, "robndbox")) file.refuse(node, "oriented boxes are not supported");
  const pugi::xml_node box = child(node, "bndbox");
  const std::string_view name = text_of(child(node, "name"));
  if (!box || name.empty()) file.refuse(node, "an <object> needs a <name> and a <bndbox>");
  const auto edge = [&](const char* side) { return file.number(box, side, text_of(child(box, side))); };
  Object object{.label = classes.label_of(name),
                .box = xml::between(edge("xmin"), edge("ymin"), edge("xmax"), edge("ymax"))};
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
Entry voc_entry(const fs::path& path, const fs::path& root, const ImageIndex& index,
                xml::ClassTable& classes) {
  const xml::File file(path);
  const pugi::xml_node annotation = file.root("annotation");
  if (!annotation) return {};
  Entry entry{.split = split_in(below(root, path.parent_path())), .labels = path};
  entry.sample.width = xml::size_of(text_of(child(child(annotation, "size"), "width")));
  entry.sample.height = xml::size_of(text_of(child(child(annotation, "size"), "height")));
  for (const pugi::xml_node node : annotation) {
    if (strcasecmp(node.name(), "object") != 0) continue;
    entry.sample.objects.push_back(voc_object(file, node, classes));
    entry.lines.push_back(file.line_of(node));
  }

  // Files get renamed and <filename> does not, so the label file's own name counts first.
  const fs::path stated = text_of(child(annotation, "filename"));
  fs::path guess = fs::path(path).replace_extension();
  if (!is_image(guess)) guess += is_image(stated) ? stated.extension() : ".jpg";
  std::optional<fs::path> image = index.find(below(root, guess), path, entry.split);
  if (!image && is_image(stated)) image = index.find(stated.native(), path, entry.split);
  entry.found = image.has_value();
  entry.sample.image = image.value_or(guess);
  return entry;
}

/// An image that only <filename> ties to a label file belongs to another label file, if that has its name.
void disown_stale_names(std::vector<Entry>& entries) {
  const auto by_own_name = [](const Entry& entry) {
    const std::string name = lower(entry.labels.stem().native());
    const fs::path& image = entry.sample.image;
    return name == lower(image.stem().native()) || name == lower(image.filename().native());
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

}  // namespace

Draft read_voc(const Tree& tree, const std::vector<fs::path>& xml_files, Progress& progress) {
  const ImageIndex index(tree.root, tree.files);
  xml::ClassTable classes;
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

}  // namespace blindspot
