#include "pipeline/grow.h"

#include "dataset/splits.h"
#include "pipeline/export.h"
#include "pipeline/prove.h"
#include "pipeline/rendering.h"
#include "render/visibility.h"
#include "report/report.h"

namespace blindspot {
namespace {

/// The plan is stored before any work, so that a resumed run keeps to it however fast the machine then is.
Plan stored_plan(const Run& run, const Dataset& dataset, const GrowOptions& options) {
  const Recipe recipe = fit_recipe(options.training, dataset.train, run.models);
  Json inputs{recipe, fingerprint(dataset.train), options.steps, options.count};
  if (options.seconds)
    inputs.push_back({*options.seconds, options.rounds, options.controls, options.strategy});
  return run.workspace.once({"plan", inputs}, [&] {
    return make_plan(dataset, recipe, options, *run.models.trainer(), run.progress);
  });
}

}  // namespace

Summary grow(Dataset dataset, const GrowOptions& options, Models& models, Progress& progress) {
  std::vector<std::string> notes = prepare_for_training(dataset, {.seed = options.seed}, progress);
  // Train-D and train-R part as a validation split would, with neighbouring frames on one side.
  Dataset parts{.classes = dataset.classes, .train = dataset.train};
  if (Progress silent; options.strategy == Strategy::automatic) {
    prepare_for_training(parts, {.seed = derive_seed(options.seed, "train-R"), .make_test = false}, silent);
  }
  const Renderer renderer = make_renderer(parts.train, dataset.class_names(), options);
  const VisibilityGate gate;

  Workspace workspace(options.out, options.command);
  claim_workspace(workspace, dataset, options.training.weights);
  const Run run{workspace, models, progress};
  const Plan plan = stored_plan(run, dataset, options);
  for (const std::string& line : describe(plan, dataset, options)) progress.say(line);

  // What makes the decisions never holds the test split.
  std::vector<Sample> test = std::exchange(dataset.test, {});
  const Grown grown = run_rounds(run, {dataset, parts.train, parts.val}, plan,
                                 {renderer, gate, choose_conditions(renderer, options)}, options);
  dataset.test = std::move(test);

  Summary summary = prove(run, dataset, grown, options);
  summary.notes = std::move(notes);
  summary.extra["plan"] = plan;
  summary.extra["plan"].erase("seconds_per_step");
  publish(workspace, grown.arms[grown.handed_back].detector);
  export_dataset(run, dataset, grown.candidates);
  write_report(summary, grown.candidates, dataset.train, workspace.folder() / "report.html");
  write_file(workspace.folder() / "summary.json", pretty(summary));
  return summary;
}

Json dry_run(Dataset dataset, const GrowOptions& options, Models& models, Progress& progress) {
  prepare_for_training(dataset, {.seed = options.seed}, progress);
  const Plan plan = make_plan(dataset, fit_recipe(options.training, dataset.train, models), options,
                              *models.trainer(), progress);
  const Cost cost = cost_of(plan, dataset, options);
  return {{"plan", plan},
          {"seconds", cost.seconds},
          {"bytes", cost.bytes},
          {"text", describe(plan, dataset, options)}};
}

}  // namespace blindspot
