#include "dataset/formats/draft.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "core/error.h"
#include "core/parallel.h"
#include "dataset/image_index.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

/// The path in a URL, as labelling tools write it for an image: without its query, and with %20 as a space.
std::string path_in_url(std::string_view url) {
  url = url.substr(0, is_image(url) ? url.size() : url.rfind('?'));
  std::string path;
  for (std::size_t at = 0; at < url.size(); ++at) {
    unsigned char byte = 0;
    const bool escaped = url[at] == '%' && at + 2 < url.size() &&
                         std::from_chars(&url[at + 1], &url[at + 1] + 2, byte, 16).ptr == &url[at + 1] + 2;
    path += escaped ? byte : url[at];
    if (escaped) at += 2;
  }
  return path;
}

}  // namespace

std::vector<Category> read_class_list(const fs::path& file) {
  const std::string text = read_text(file, 16 << 20);
  const bool has_colours = lower(file.filename().native()) == "labelmap.txt";  // CVAT's "name:colour::"
  std::vector<Category> classes;
  for (const std::string_view line : pieces_of(text, "\r\n")) {
    const std::string_view name = trimmed(has_colours ? line.substr(0, line.find(':')) : line);
    if (!name.empty() && !(has_colours && name.starts_with('#')))
      classes.push_back({.name = std::string(name)});
    if (classes.size() > kMaxClasses)
      throw Error("{} names more than {} classes", file.string(), kMaxClasses);
  }
  return classes;
}

std::optional<fs::path> find_class_list(const Tree& tree) {
  static const std::set<std::string> names = {"classes.txt", "labelmap.txt", "labels.txt", "_darknet.labels"};
  const auto depth = [](const fs::path& path) { return std::ranges::count(path.native(), '/'); };
  std::optional<fs::path> highest;
  for (const fs::path& file : tree.files) {
    const std::string name = lower(file.filename().native());
    if ((names.contains(name) || name.ends_with(".names")) && (!highest || depth(file) < depth(*highest)))
      highest = file;
  }
  return highest;
}

void find_named_images(const Tree& tree, Draft& draft) {
  const ImageIndex index(tree.root, tree.files);
  parallel_for(draft.entries.size(), [&](std::size_t i) {
    Entry& entry = draft.entries[i];
    entry.sample.image = (entry.labels.parent_path() / entry.sample.name).lexically_normal();
    if (std::error_code absent; fs::is_regular_file(entry.sample.image, absent)) return;
    std::optional<fs::path> image = index.find(entry.sample.name, entry.labels, entry.split);
    if (!image) image = index.find(path_in_url(entry.sample.name), entry.labels, entry.split);
    entry.found = image.has_value();
    if (image) entry.sample.image = *image;
  });
  report_unlisted_images(index.images(), draft);
}

void report_unlisted_images(const std::vector<fs::path>& images, Draft& draft) {
  const auto folder_of = [](std::string_view path) { return path.substr(0, path.rfind('/')); };
  std::unordered_set<std::string_view> listed;
  std::unordered_set<std::string_view> folders;
  for (const Entry& entry : draft.entries) {
    listed.insert(entry.sample.image.native());
    folders.insert(folder_of(entry.sample.image.native()));
  }
  std::unordered_set<std::string> reported;
  for (const Problem& problem : draft.problems) reported.insert(problem.file);
  for (const fs::path& image : images) {
    if (reported.contains(image)) continue;
    if (folders.contains(folder_of(image.native())) && !listed.contains(image.native())) {
      draft.problems.push_back({"unlisted_image", image, 0, "no label file or split lists it; left out"});
    }
  }
}

}  // namespace blindspot
