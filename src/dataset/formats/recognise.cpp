#include <algorithm>
#include <fstream>

#include "core/error.h"
#include "dataset/formats/draft.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

using Files = std::vector<fs::path>;

bool starts_with_any(const fs::path& file, std::initializer_list<std::string_view> prefixes) {
  const std::string name = lower(file.filename().native());
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

/// Whether any of `words` is in the first 64 kB of a file.
bool mentions(const fs::path& file, std::initializer_list<std::string_view> words) {
  if (!fs::is_regular_file(file)) return false;
  std::string head(1 << 16, '\0');
  head.resize(std::ifstream(file).read(head.data(), head.size()).gcount());
  std::erase(head, '\0');  // So that a UTF-16 file is recognised, and then read or refused by name.
  head = lower(head);
  return std::ranges::any_of(words, [&](auto word) { return head.contains(word); });
}

bool is_yaml(const fs::path& file) {
  return extension_of(file) == ".yaml" || extension_of(file) == ".yml";
}

Files select(const Files& files, const std::function<bool(const fs::path&)>& wanted) {
  Files selected;
  std::ranges::copy_if(files, std::back_inserter(selected), wanted);
  return selected;
}

/// The data.yaml or obj.data that describes the whole of a folder.
std::optional<fs::path> find_description(const fs::path& folder) {
  Files found;
  for (const fs::directory_entry& entry : entries_of(folder)) {
    const fs::path& file = entry.path();
    if (is_yaml(file) && starts_with_any(file, {"data.", "dataset."})) return file;
    if ((is_yaml(file) || extension_of(file) == ".data") && mentions(file, {"names:", "names =", "names="}))
      found.push_back(file);
  }
  if (found.size() > 1) {
    throw Error("{} and {} both describe a dataset; name one", found[0].string(), found[1].string());
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

Files find_coco_files(const Tree& tree) {
  Files found = select(tree.files, [](const fs::path& file) {
    if (extension_of(file) != ".json") return false;
    // A file with COCO's name and nothing in it is refused by that name, but detections are not labels.
    return (starts_with_any(file, {"instances", "_annotations"}) && !mentions(file, {"\"score\""})) ||
           mentions(file, {"\"images\"", "\"annotations\"", "\"categories\""});
  });
  // COCO's own download describes the same images several times, for other tasks.
  for (const std::string_view task :
       {"captions_", "image_info_", "labels_", "panoptic_", "stuff_", "person_keypoints_"}) {
    const auto for_task = [&](const fs::path& file) { return starts_with_any(file, {task}); };
    if (!std::ranges::all_of(found, for_task)) std::erase_if(found, for_task);
  }
  return found;
}

Draft read_file_data(const fs::path& file, Progress& progress, const ReadOptions& options) {
  const std::string extension = extension_of(file);
  if (is_yaml(file)) return read_yolo_yaml(file, progress);
  if (extension == ".data") return read_darknet(file, progress);
  if (extension != ".json" && extension != ".xml") {
    throw Error("{} is not a dataset; name a folder, a data.yaml, a COCO file or a CVAT file", file.string());
  }
  Tree tree{.root = root_of(file)};
  if (extension == ".xml" || !options.as_stated) tree.files = files_under(tree.root);
  if (extension == ".xml") return read_cvat(tree, {file});
  Draft draft = read_coco(tree, {file}, options);
  for (Entry& entry : draft.entries) entry.split = "";
  return draft;
}

std::optional<Draft> read_json_or_xml(const Tree& tree, Progress& progress, const ReadOptions& options) {
  if (const Files coco = find_coco_files(tree); !coco.empty()) return read_coco(tree, coco, options);
  const Files xml = select(tree.files, [](const fs::path& file) { return extension_of(file) == ".xml"; });
  for (const fs::path& file : xml) {
    if (mentions(file, {"<annotations"})) return read_cvat(tree, xml);
    if (mentions(file, {"<annotation"})) return read_voc(tree, xml, progress);
  }
  return std::nullopt;
}

/// A data.yaml is often written before the labels beside it have been converted.
Draft read_described_folder(const fs::path& folder, const fs::path& description, Progress& progress,
                            const ReadOptions& options) {
  Draft draft = read_file_data(description, progress, options);
  if (std::ranges::any_of(draft.entries, [](const Entry& entry) { return !entry.sample.objects.empty(); }))
    return draft;
  std::optional<Draft> other = read_json_or_xml({folder, files_under(folder)}, progress, options);
  if (other)
    progress.warn(fmt::format("{} leads to no YOLO labels, and is passed over", description.string()));
  return std::move(other).value_or(std::move(draft));
}

Draft read_folder_data(const fs::path& folder, Progress& progress, const ReadOptions& options) {
  if (const auto description = find_description(folder))
    return read_described_folder(folder, *description, progress, options);
  const Tree tree{folder, files_under(folder)};

  const Files described = select(tree.files, [](const fs::path& file) {
    return (is_yaml(file) && starts_with_any(file, {"data."})) || starts_with_any(file, {"obj.data"});
  });
  if (described.size() > 1) {
    throw Error("{} holds several datasets, such as {} and {}; name one", folder.string(),
                below(folder, described[0]), below(folder, described[1]));
  }
  if (!described.empty()) return read_described_folder(folder, described[0], progress, options);
  if (std::optional<Draft> draft = read_json_or_xml(tree, progress, options)) return *std::move(draft);
  return read_yolo_folder(tree, progress);
}

}  // namespace

fs::path root_of(const fs::path& data) {
  if (fs::is_directory(data)) return data;
  const fs::path folder = data.parent_path();
  return lower(folder.filename().native()) == "annotations" ? folder.parent_path() : folder;
}

Draft read_draft(const fs::path& data, Progress& progress, const ReadOptions& options) {
  return fs::is_directory(data) ? read_folder_data(data, progress, options)
                                : read_file_data(data, progress, options);
}

}  // namespace blindspot
