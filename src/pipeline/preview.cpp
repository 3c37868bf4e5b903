#include "core/error.h"
#include "core/parallel.h"
#include "core/team.h"
#include "pipeline/grow.h"
#include "pipeline/labeller.h"
#include "pipeline/paintings.h"
#include "pipeline/rendering.h"
#include "render/sheet.h"

namespace blindspot {
namespace {

constexpr std::size_t kRendered = 20, kPainted = 12;

/// An edit is shown with its source's boxes, so that one sees whether the objects have stayed in them.
std::vector<Picture> painted(const Run& run, std::vector<Commission> commissions,
                             const std::vector<std::string>& classes, const GrowOptions& options) {
  std::vector<Sample> sources(commissions.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i] = *commissions[i].source;
    commissions[i].source = &sources[i];
  }
  identify(sources, run.progress);
  std::vector<Picture> pictures;
  for (const Sample& sample : Paintings(run, options, classes).paint(commissions))
    pictures.push_back({read_image(sample.image), sample.objects});
  return pictures;
}

}  // namespace

fs::path preview(const Dataset& dataset, const GrowOptions& options, Models* models, Progress& progress) {
  if (dataset.train.empty()) throw Error("{} has no training images", options.dataset_name);
  const Renderer renderer = make_renderer(dataset.train, dataset.class_names(), options);
  const std::set<Condition> shown =
      options.wanted.empty() ? choose_conditions(renderer, options).suitable : options.wanted;
  const std::vector<Condition> conditions(shown.begin(), shown.end());
  if (conditions.empty()) throw UsageError("--forbid leaves no condition to show");

  std::vector<Commission> commissions(options.painting.is_on() ? kPainted : kRendered);
  std::vector<std::string> prompts(commissions.size());
  for (std::size_t i = 0; i < commissions.size(); ++i) {
    Random random(derive_seed(options.seed, "preview", i));
    prompts[i] =
        describe({{{conditions[i % conditions.size()], Strength::any}}}, dataset.class_names(), random);
    commissions[i] = {&random.pick(dataset.train), prompts[i], random.bits()};
  }

  Workspace workspace(options.out, options.command);
  std::vector<Picture> pictures(commissions.size());
  if (options.painting.is_on()) {
    pictures = painted({workspace, *models, progress}, commissions, dataset.class_names(), options);
  } else {
    parallel_for(pictures.size(), [&](std::size_t i) {
      pictures[i] = renderer.generate(*commissions[i].source, prompts[i], commissions[i].seed).picture;
    });
  }
  fs::path path = options.out / "preview.jpg";
  team().alone([&] { write_image(path, contact_sheet(pictures, prompts)); });
  return path;
}

}  // namespace blindspot
