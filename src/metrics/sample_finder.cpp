#include "metrics/sample_finder.h"

#include "core/error.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {

SampleFinder::SampleFinder(const Dataset& dataset, const std::vector<Sample>& split)
    : dataset_(dataset), split_(split) {
  for (std::size_t i = 0; i < split.size(); ++i) {
    if (split[i].id) ids_.emplace(*split[i].id, i);
  }
}

std::optional<std::size_t> SampleFinder::by_file(std::string_view file) {
  auto known = found_.find(file);
  if (known == found_.end()) known = found_.emplace(file, search(file)).first;
  return known->second;
}

std::optional<std::size_t> SampleFinder::by_id(std::int64_t id) {
  if (const auto found = ids_.find(id); found != ids_.end()) return found->second;
  if (!ids_.empty()) throw Error("no image of this split has the id {}", id);
  index_files();
  if (!numbered_files_.contains(id)) {
    throw Error("the dataset has no image ids, and no file named {}; give each detection a \"file\"", id);
  }
  return by_file(numbered_files_[id]);
}

void SampleFinder::index_files() {
  if (files_) return;
  std::vector<fs::path> paths;
  for (const std::string_view name : kSplits) {
    const std::vector<Sample>& samples = dataset_.split(name);
    // Annotations that are read without their images have no folder but their split, and a lone file not even
    // that.
    const fs::path folder =
        samples.size() == dataset_.train.size() + dataset_.val.size() + dataset_.test.size() ? "" : name;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const fs::path path =
          "/" / (samples[i].image.has_root_path() ? samples[i].image : folder / samples[i].name);
      if (!is_image(path)) continue;
      paths.push_back(path);
      indices_.push_back(&samples == &split_ ? std::optional(i) : std::nullopt);
      const std::string stem = path.stem();
      if (const auto number = parse_number<std::int64_t>(stem); number && indices_.back())
        numbered_files_[*number] = stem;
    }
  }
  files_.emplace("/", paths);
}

std::optional<std::size_t> SampleFinder::search(std::string_view file) {
  index_files();
  std::vector<std::size_t> places = files_->matches(file);
  if (places.empty()) throw Error("the dataset has no image '{}'", file);
  std::erase_if(places, [&](std::size_t place) { return !indices_[place]; });
  if (places.empty()) return std::nullopt;

  const auto exact = [&](std::size_t place) {
    return file.ends_with(files_->images()[place].filename().native());
  };
  if (std::ranges::any_of(places, exact)) std::erase_if(places, std::not_fn(exact));
  if (places.size() > 1) {
    throw Error("'{}' could be {} or {}; give more of its path", file, split_[*indices_[places[0]]].name,
                split_[*indices_[places[1]]].name);
  }
  return indices_[places.front()];
}

}  // namespace blindspot
