#include "render/demo.h"

#include "dataset/io.h"
#include "pipeline/grow.h"
#include "workspace/workspace.h"

namespace blindspot {
namespace {

fs::path drawn_dataset(const GrowOptions& options) {
  Workspace workspace(options.out, options.command);
  const fs::path folder = options.out / "drawn";
  const std::string name = workspace.once({"drawn", {}}, folder, [&] {
    fs::remove_all(folder);
    return draw_demo(folder, 0).filename();
  });
  return folder / name;
}

}  // namespace

Summary demo(GrowOptions options, Models& models, Progress& progress) {
  options.command = "demo";
  options.dataset_name = "drawn road scenes";
  return grow(read_dataset(drawn_dataset(options), progress), options, models, progress);
}

}  // namespace blindspot
