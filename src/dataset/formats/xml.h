#pragma once

#include <map>
#include <mutex>
#include <pugixml.hpp>

#include "dataset/formats/draft.h"

// What the readers of VOC and CVAT share.
namespace blindspot::xml {

/// The first child with a name, in any letter case.
pugi::xml_node child(pugi::xml_node node, const char* name);

std::string_view text_of(pugi::xml_node node);

/// An image's width or height; 0 if it is not given.
int size_of(std::string_view text);

/// The box with two opposite corners, in either order.
Box between(double x1, double y1, double x2, double y2);

/// A parsed file, which can say what line a node is on.
class File {
 public:
  explicit File(const fs::path& path);

  pugi::xml_node root(const char* name) const { return child(document_, name); }
  int line_of(pugi::xml_node node) const { return line_at(node.offset_debug()); }
  [[noreturn]] void refuse(pugi::xml_node node, std::string_view cause) const;
  /// The value of `text`, which `node` gives for `name`.
  double number(pugi::xml_node node, std::string_view name, std::string_view text) const;

 private:
  int line_at(std::ptrdiff_t offset) const;

  fs::path path_;
  pugi::xml_document document_;
  std::vector<std::ptrdiff_t> line_ends_;
};

/// Numbers classes that files give by name. Threads may share it.
class ClassTable {
 public:
  int label_of(std::string_view name);
  /// Gives a draft the classes of `listed`, then the others by name, and renumbers its objects to match.
  void apply(std::vector<Category> listed, Draft& draft) const;

 private:
  std::mutex mutex_;
  std::map<std::string, int> labels_;
};

}  // namespace blindspot::xml
