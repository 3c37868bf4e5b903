#include "core/error.h"
#include "core/parallel.h"
#include "pipeline/grow.h"
#include "pipeline/rendering.h"
#include "render/sheet.h"
#include "workspace/workspace.h"

namespace blindspot {

fs::path preview(const Dataset& dataset, const GrowOptions& options) {
  constexpr std::size_t kPictures = 20;
  if (dataset.train.empty()) throw Error("{} has no training images", options.dataset_name);
  const Renderer renderer = make_renderer(dataset.train, dataset.class_names(), options);
  std::vector<Condition> conditions(options.wanted.begin(), options.wanted.end());
  if (conditions.empty()) conditions = renderer.suitable_conditions();
  if (conditions.empty()) throw UsageError("--forbid leaves no condition to show");

  std::vector<Picture> pictures(kPictures);
  std::vector<std::string> prompts(kPictures);
  parallel_for(kPictures, [&](std::size_t i) {
    Random random(derive_seed(options.seed, "preview", i));
    prompts[i] =
        describe({{{conditions[i % conditions.size()], Strength::any}}}, dataset.class_names(), random);
    pictures[i] = renderer.generate(random.pick(dataset.train), prompts[i], random.bits()).picture;
  });

  const Workspace workspace(options.out, options.command);
  fs::path path = options.out / "preview.jpg";
  write_image(path, contact_sheet(pictures, prompts));
  return path;
}

}  // namespace blindspot
