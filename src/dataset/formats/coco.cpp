#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/error.h"
#include "dataset/formats/coco_file.h"
#include "dataset/formats/draft.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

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
  CocoFile file = parse_coco_file(path, options);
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
  const bool has_train = std::ranges::contains(json_files, "train", split_of);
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
