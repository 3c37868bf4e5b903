#include <algorithm>
#include <map>
#include <set>

#include "dataset/formats/draft.h"
#include "dataset/image_index.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

std::vector<fs::path> find_split_lists(const Tree& tree) {
  static const std::set<std::string> names = {"train.txt", "trainval.txt",   "val.txt",
                                              "valid.txt", "validation.txt", "test.txt"};
  std::vector<fs::path> lists;
  for (const fs::path& file : tree.files) {
    if (!names.contains(lower(file.filename().native()))) continue;
    const std::string folder = lower(file.parent_path().native());
    if (file.parent_path() == tree.root || folder.ends_with("/imagesets/main") ||
        folder.ends_with("/imagesets")) {
      lists.push_back(file);
    }
  }
  // trainval.txt comes last, and gives train what no other list has.
  std::ranges::stable_partition(
      lists, [](const fs::path& list) { return lower(list.stem().native()) != "trainval"; });
  return lists;
}

/// The image that a line names. VOC's lists may have a flag after the name, and names may have spaces.
std::optional<fs::path> find_listed(const ImageIndex& index, std::string_view line, const fs::path& list) {
  const std::string_view split = split_named(list.stem().native());
  if (auto image = index.find(line, list, split)) return image;
  return index.find(line.substr(0, line.find_first_of(" \t")), list, split);
}

}  // namespace

void apply_split_lists(const Tree& tree, Draft& draft) {
  const std::vector<fs::path> lists = find_split_lists(tree);
  if (lists.empty()) return;

  // Entries whose image is missing are in the index too, so that labels alone keep their splits.
  std::map<std::string, const Entry*> stated;
  std::vector<fs::path> images = tree.files;
  for (const Entry& entry : draft.entries) {
    stated.emplace(entry.sample.image, &entry);
    if (!entry.found) images.push_back(entry.sample.image);
  }
  const ImageIndex index(tree.root, images);

  std::vector<Entry> entries;
  std::map<std::string, std::set<std::string_view>> splits_of;
  for (const fs::path& list : lists) {
    const std::string text = read_text(list);
    const std::string_view split = split_named(list.stem().native());
    const bool only_the_rest = lower(list.stem().native()) == "trainval";
    for (int number = 0; const std::string_view line : lines_of(text)) {
      ++number;
      if (line.empty() || line.starts_with('#')) continue;
      const std::optional<fs::path> image = find_listed(index, line, list);
      if (!image) {
        draft.problems.push_back({"missing_image", list, number, fmt::format("there is no image {}", line)});
        continue;
      }
      std::set<std::string_view>& splits = splits_of[*image];
      if ((only_the_rest && !splits.empty()) || !splits.insert(split).second) continue;
      const auto known = stated.find(*image);
      entries.push_back(known == stated.end() ? Entry{.sample = {.image = *image}} : *known->second);
      entries.back().split = split;
    }
  }
  for (const auto& [image, entry] : stated) {
    if (!splits_of.contains(image))
      draft.problems.push_back({"unlisted_image", image, 0, "no split lists it; left out"});
  }
  draft.entries = std::move(entries);
}

}  // namespace blindspot
