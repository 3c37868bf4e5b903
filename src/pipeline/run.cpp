#include "pipeline/run.h"

#include <set>

#include "core/error.h"
#include "core/hash.h"
#include "core/paths.h"

namespace blindspot {

std::string fingerprint(std::span<const Sample> samples) {
  std::string text;
  for (const Sample& sample : samples) {
    text = digest(text) + sample.digest;
    for (const auto& object : sample.objects) {
      const Box& box = object.box;
      text +=
          fmt::format("|{} {} {} {} {} {}", object.label, box.x, box.y, box.width, box.height, object.ignore);
    }
  }
  return digest(text);
}

void claim_workspace(Workspace& workspace, const Dataset& dataset, const std::optional<fs::path>& weights) {
  const fs::path folder = fs::canonical(workspace.folder());
  const auto refuse_within = [&](const fs::path& result, const fs::path& input) {
    if (is_within(fs::weakly_canonical(input), result)) {
      throw Error("{} is an input that this run would replace; name another folder as --out",
                  result.string());
    }
  };
  if (weights) refuse_within(folder / kDetectorName, detector_file(*weights));

  std::set<fs::path> image_folders;
  std::set<std::string> images;
  for (const auto* split : {&dataset.train, &dataset.val, &dataset.test}) {
    for (const Sample& sample : *split) {
      image_folders.insert(sample.image.parent_path());
      images.insert(sample.digest);
    }
  }
  for (const fs::path& image_folder : image_folders) refuse_within(folder / kExportName, image_folder);

  const ItemKey key("images", {});
  const std::vector<std::string> before = workspace.once(key, [&] { return images; });
  const auto still_here = [&](const std::string& image) { return images.contains(image); };
  if (workspace.has_files() && std::ranges::none_of(before, still_here)) {
    throw Error("{} already holds the results of another dataset; name a new or empty folder",
                folder.string());
  }
  workspace.store(key, images);
}

}  // namespace blindspot
