#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "core/error.h"
#include "dataset/formats/settle.h"
#include "dataset/io.h"
#include "dataset/paths.h"
#include "dataset/tags.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

fs::path existing(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) throw Error("there is no file or folder {}", path.string());
  const fs::path whole = fs::absolute(path);
  // A linked data.yaml keeps the folder that it was named in.
  return fs::is_directory(whole) ? fs::canonical(whole)
                                 : fs::canonical(whole.parent_path()) / whole.filename();
}

/// Names each sample by its path from the deepest folder that holds them all.
void name_by_path(std::vector<Sample>& samples) {
  if (samples.empty()) return;
  std::string_view shared = samples[0].image.native();
  for (const Sample& sample : samples) {
    shared = {shared.begin(), std::ranges::mismatch(shared, sample.image.native()).in1};
  }
  const std::size_t folder_length = shared.rfind('/') + 1;
  std::unordered_set<std::string> taken;
  for (Sample& sample : samples)
    sample.name = unused_name(sample.image.native().substr(folder_length), taken);
}

void sort_by_name(std::vector<Sample>& samples) {
  // Sorting places, not samples, spares moving each sample many times.
  std::vector<std::size_t> order(samples.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, natural_less,
                           [&](std::size_t i) -> std::string_view { return samples[i].name; });
  std::vector<Sample> sorted;
  sorted.reserve(samples.size());
  for (const std::size_t i : order) sorted.push_back(std::move(samples[i]));
  samples = std::move(sorted);
}

}  // namespace

Inspection inspect_dataset(const fs::path& data, Progress& progress, const ReadOptions& options) {
  const fs::path path = existing(data);
  Draft draft = read_draft(path, progress, options);
  const bool as_stated = options.as_stated && draft.format == Format::coco;
  if (draft.entries.empty()) throw Error("{} has no images", data.string());
  if (!as_stated) {
    const bool has_boxes =
        std::ranges::any_of(draft.entries, [](const Entry& entry) { return !entry.sample.objects.empty(); });
    settle(draft, progress);
    if (!has_boxes) {
      throw Error("{} has no boxes{}", data.string(),
                  draft.problems.empty() ? "" : "; " + draft.problems[0].describe());
    }
  }

  Dataset dataset{.format = draft.format, .classes = std::move(draft.classes)};
  for (Entry& entry : draft.entries) {
    dataset.split(entry.split.empty() ? "train" : entry.split).push_back(std::move(entry.sample));
  }
  for (const std::string_view split : kSplits) {
    if (!as_stated) name_by_path(dataset.split(split));
    sort_by_name(dataset.split(split));
  }
  read_tags(root_of(path), dataset);
  return {std::move(dataset), std::move(draft.problems), std::move(draft.passed_over)};
}

Dataset read_dataset(const fs::path& data, Progress& progress, const ReadOptions& options) {
  Inspection inspection = inspect_dataset(data, progress, options);
  const auto broken = std::ranges::find(inspection.problems, "broken_image", &Problem::kind);
  if (broken != inspection.problems.end()) throw Error("{}", broken->describe());
  for (const std::string& line : describe_problems(inspection.problems, 3)) progress.warn(line);
  for (const std::string_view what : inspection.passed_over)
    progress.warn(fmt::format("the {} in {} are left out; their boxes are kept", what, data.string()));
  return std::move(inspection.dataset);
}

std::vector<fs::path> list_images(const fs::path& file_or_folder) {
  if (!fs::is_directory(existing(file_or_folder))) return {file_or_folder};
  std::vector<fs::path> images = files_under(file_or_folder);
  std::erase_if(images, std::not_fn(is_image));
  if (images.empty()) throw Error("{} holds no images", file_or_folder.string());
  return images;
}

}  // namespace blindspot
