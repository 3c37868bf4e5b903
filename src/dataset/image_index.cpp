#include "dataset/image_index.h"

#include <algorithm>
#include <tuple>

#include "core/error.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::size_t kLongestEnding = 8;

/// "Train\A.JPG" gives "train/a" and "a".
std::vector<std::string> endings_of(std::string_view path) {
  if (is_image(path)) path = path.substr(0, path.rfind('.'));
  std::vector<std::string> endings;
  for (const std::string_view part : parts_of(path)) {
    std::string name = folded(part);
    // These say what a folder holds, not whose it is: "clip1/Annotations/a" is to end like "clip1/images/a".
    const bool by_kind = name == "annotations" || name == "images" || name == "jpegimages";
    if (by_kind && part.end() != path.end()) continue;
    for (std::string& ending : endings) ending += '/' + name;
    endings.push_back(std::move(name));
    if (endings.size() > kLongestEnding) endings.erase(endings.begin());
  }
  return endings;
}

std::string_view folders_of(std::string_view path) {
  const std::size_t slash = path.find_last_of("/\\");
  return slash == std::string_view::npos ? "" : path.substr(0, slash);
}

/// Segmentation datasets keep, beside the photos, masks with the same names.
bool is_mask(std::string_view folders) {
  const std::string name = lower(folders.substr(folders.rfind('/') + 1));
  return name.starts_with("segmentation") || name.starts_with("panoptic") || name == "masks";
}

}  // namespace

ImageIndex::ImageIndex(fs::path root, const std::vector<fs::path>& files) : root_(std::move(root)) {
  for (const fs::path& file : files) {
    if (!is_image(file)) continue;
    const std::string_view relative = below(root_, file);
    for (std::string& ending : endings_of(relative)) by_ending_[std::move(ending)].push_back(images_.size());
    splits_.push_back(split_in(folders_of(relative)));
    ++split_sizes_[splits_.back()];
    images_.push_back(file);
  }
}

std::vector<std::size_t> ImageIndex::matches(std::string_view written) const {
  const std::string_view split = split_in(folders_of(written));
  for (const std::string& ending : endings_of(written)) {
    const auto found = by_ending_.find(ending);
    if (found == by_ending_.end()) continue;
    std::vector<std::size_t> places = found->second;
    std::erase_if(
        places, [&](std::size_t i) { return !split.empty() && !splits_[i].empty() && splits_[i] != split; });
    const auto other_kind = [&](std::size_t i) { return extension_of(images_[i]) != extension_of(written); };
    if (places.size() > 1 && !std::ranges::all_of(places, other_kind)) std::erase_if(places, other_kind);
    return places;
  }
  return {};
}

std::optional<fs::path> ImageIndex::find(std::string_view written, const fs::path& labels,
                                         std::string_view split) const {
  const std::string_view own_split = split_in(folders_of(written));
  const std::string_view wanted = own_split.empty() ? split : own_split;
  const std::string_view name = written.substr(written.find_last_of("/\\") + 1);

  using Likeness = std::tuple<bool, std::ptrdiff_t, bool, bool>;
  std::vector<std::pair<Likeness, const fs::path*>> ranked;
  for (const std::size_t index : matches(written)) {
    const fs::path& image = images_[index];
    const std::string_view folders = folders_of(below(root_, image));
    const bool foreign = !splits_[index].empty() && splits_[index] != wanted;
    if (is_mask(folders) || (foreign && !wanted.empty() && split_sizes_.contains(wanted))) continue;
    const std::string_view folder = folders.substr(folders.rfind('/') + 1);
    ranked.emplace_back(
        Likeness{splits_[index] == wanted,
                 std::distance(image.begin(), std::ranges::mismatch(image, labels).in1),
                 labels.stem().native().ends_with(folder), image.filename().native().starts_with(name)},
        &image);
  }
  if (ranked.empty()) return std::nullopt;
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& pair) { return pair.first; });
  if (ranked.size() > 1 && ranked[0].first == ranked[1].first) {
    throw Error("{}: the image {} could be {} or {}", labels.string(), written, ranked[0].second->string(),
                ranked[1].second->string());
  }
  return *ranked[0].second;
}

}  // namespace blindspot
