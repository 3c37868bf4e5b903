#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "core/error.h"
#include "dataset/formats/yolo_labels.h"
#include "dataset/image_index.h"
#include "dataset/no_labels.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::uintmax_t kMaxYamlBytes = 1 << 20;
/// Aliases are never expanded, and only scalars of this length are copied, so they cannot multiply.
constexpr std::size_t kMaxScalarBytes = 1000;

/// What a data.yaml or an obj.data says.
struct Description {
  fs::path file;
  std::vector<fs::path> bases;                                ///< Where its paths may start from.
  std::map<std::string_view, std::set<std::string>> sources;  ///< Each split's folders and list files.
  std::vector<Category> classes;
  bool keypoints = false;
};

/// yaml-cpp does not take a lone carriage return for the end of a line.
std::string with_unix_line_ends(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

std::string scalar_of(const YAML::Node& node) {
  if (!node.IsScalar()) throw YAML::Exception(node.Mark(), "expected a name or a path");
  if (node.Scalar().size() > kMaxScalarBytes) {
    throw YAML::Exception(node.Mark(), fmt::format("a value is over {} bytes long", kMaxScalarBytes));
  }
  return node.Scalar();
}

std::vector<Category> classes_of(const YAML::Node& names) {
  if (!names.IsSequence() && !names.IsMap())
    throw YAML::Exception(names.Mark(), "`names` must be a list or a map");
  if (names.size() > kMaxClasses)
    throw YAML::Exception(names.Mark(), fmt::format("more than {} classes", kMaxClasses));
  std::vector<Category> classes;
  for (const auto& item : names) {
    const auto id = names.IsMap() ? parse_number<std::size_t>(scalar_of(item.first)) : classes.size();
    if (!id || *id >= kMaxClasses) throw YAML::Exception(item.first.Mark(), "expected a class number");
    if (classes.size() <= *id) classes.resize(*id + 1);
    const YAML::Node name = names.IsMap() ? item.second : YAML::Node(item);
    classes[*id].name = name.IsNull() ? "null" : scalar_of(name);
  }
  return classes;
}

std::vector<Category> classes_in_file(const Description& description, std::string_view written) {
  const auto file = locate({description.file.parent_path()}, written);
  if (!file) throw Error("{}: there is no file of class names at {}", description.file.string(), written);
  return read_class_list(*file);
}

void take_setting(const std::string& key, const YAML::Node& value, Description& description) {
  if (value.IsNull()) return;
  const fs::path folder = description.file.parent_path();
  if (key == "names") {
    description.classes =
        value.IsScalar() ? classes_in_file(description, scalar_of(value)) : classes_of(value);
  } else if (key == "kpt_shape") {
    description.keypoints = true;
  } else if (key == "path") {
    const std::string path = scalar_of(value);
    const auto found = locate({folder}, path);
    // A folder that merely ends like a stale path yields to what lies beside the file.
    const bool exact = fs::exists(folder / path);
    if (found) description.bases.insert(exact ? description.bases.begin() : description.bases.end(), *found);
    if (fs::is_directory(folder.parent_path() / path))
      description.bases.push_back(folder.parent_path() / path);
  } else if (key == "train" || key == "val" || key == "valid" || key == "validation" || key == "test") {
    std::set<std::string>& sources = description.sources[split_named(key)];
    if (value.IsSequence()) {
      for (const auto& item : value) sources.insert(scalar_of(item));
    } else {
      sources.insert(scalar_of(value));
    }
    sources.erase("");
  }
}

/// Adds the images that a list file names. `index` is built when a line first needs it.
void add_listed(const fs::path& list, std::string_view split, const fs::path& root,
                std::optional<ImageIndex>& index, Draft& draft) {
  const std::string text = read_text(list);
  std::unordered_set<std::string> seen;
  for (std::string_view line : lines_of(text)) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.size() > 2 && line.starts_with('"') && line.ends_with('"'))
      line = line.substr(1, line.size() - 2);
    Entry entry{.sample = {.image = (list.parent_path() / line).lexically_normal()}, .split = split};
    if (std::error_code absent; !fs::is_regular_file(entry.sample.image, absent)) {
      if (!index) index.emplace(root, files_under(root));
      const auto image = index->find(line, list, split);
      entry.found = image.has_value();
      if (image)
        entry.sample.image = *image;
      else
        entry.labels = list;
    }
    if (seen.insert(entry.sample.image).second) draft.entries.push_back(std::move(entry));
  }
}

Draft read_described(const Description& description, Progress& progress) {
  if (description.sources.empty())
    throw Error("{} has no `train`, `val` or `test`", description.file.string());
  Draft draft{.classes = description.classes};
  std::optional<ImageIndex> index;
  for (const auto& [split, sources] : description.sources) {
    for (const std::string& written : sources) {
      const std::optional<fs::path> source = locate(description.bases, written);
      if (!source) {
        const std::string message = fmt::format("`{}` names {}, which is not there", split, written);
        // Roboflow names all three splits, whichever it exports.
        if (split == "train" || sources.size() > 1) throw Error("{}: {}", description.file.string(), message);
        draft.problems.push_back({"missing_split", description.file, 0, message});
      } else if (fs::is_directory(*source)) {
        for (fs::path& file : files_under(*source)) {
          if (is_image(file)) draft.entries.push_back({.sample = {.image = std::move(file)}, .split = split});
        }
      } else {
        add_listed(*source, split, description.bases.front(), index, draft);
      }
    }
  }
  read_yolo_labels(draft, description.keypoints, progress);
  return draft;
}

/// Where no file says which images are the dataset's, a folder with no labels at all is not part of it.
void leave_out_unlabelled_folders(Draft& draft) {
  std::map<fs::path, bool> labelled;
  for (const Entry& entry : draft.entries)
    labelled[entry.sample.image.parent_path()] |= !entry.labels.empty();
  std::erase_if(draft.entries,
                [&](const Entry& entry) { return !labelled[entry.sample.image.parent_path()]; });
  for (const auto& [folder, has_labels] : labelled) {
    if (!has_labels)
      draft.problems.push_back({"unlisted_image", folder, 0, "none of its images has labels; left out"});
  }
}

}  // namespace

Draft read_yolo_yaml(const fs::path& yaml, Progress& progress) {
  Description description{.file = yaml, .bases = {yaml.parent_path()}};
  const std::string text = with_unix_line_ends(read_text(yaml, kMaxYamlBytes));
  try {
    const YAML::Node settings = YAML::Load(text);
    if (!settings.IsMap())
      throw Error("{} does not describe a dataset: it needs `train` and `names`", yaml.string());
    for (const auto& setting : settings)
      take_setting(lower(scalar_of(setting.first)), setting.second, description);
  } catch (const YAML::DeepRecursion&) {
    throw Error("{} is nested too deeply", yaml.string());
  } catch (const YAML::ParserException& error) {
    // Quoted with escapes, which show the tabs and no-break spaces that are the usual cause.
    const std::size_t start = text.rfind('\n', std::max(0, error.mark.pos - 1)) + 1;
    const std::string line = text.substr(start, std::min<std::size_t>(text.find('\n', start) - start, 60));
    throw Error("{}:{}: {} in {:?}", yaml.string(), error.mark.line + 1, error.msg, line);
  } catch (const YAML::Exception& error) {
    throw Error("{}:{}: {}", yaml.string(), error.mark.line + 1, error.msg);
  }
  return read_described(description, progress);
}

Draft read_darknet(const fs::path& data_file, Progress& progress) {
  Description description{.file = data_file, .bases = {data_file.parent_path()}};
  const std::string text = read_text(data_file, kMaxYamlBytes);
  for (const std::string_view line : lines_of(text)) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos || line.starts_with('#')) continue;
    const std::string key = lower(trimmed(line.substr(0, equals)));
    const std::string_view value = trimmed(line.substr(equals + 1));
    if (key == "names") description.classes = classes_in_file(description, value);
    if (!split_named(key).empty()) description.sources[split_named(key)].emplace(value);
  }
  return read_described(description, progress);
}

Draft read_yolo_folder(const Tree& tree, Progress& progress) {
  Draft draft;
  if (const auto names = find_class_list(tree)) draft.classes = read_class_list(*names);
  for (const fs::path& file : tree.files) {
    if (!is_image(file)) continue;
    draft.entries.push_back(
        {.sample = {.image = file}, .split = split_in(below(tree.root, file.parent_path()))});
  }
  read_yolo_labels(draft, false, progress);
  leave_out_unlabelled_folders(draft);
  if (draft.entries.empty()) {
    throw NoLabels("{} holds no images with YOLO, COCO, VOC or CVAT labels", tree.root.string());
  }
  apply_split_lists(tree, draft);
  return draft;
}

}  // namespace blindspot
