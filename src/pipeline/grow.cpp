#include "pipeline/grow.h"

#include "core/team.h"
#include "pipeline/analyse.h"
#include "pipeline/comparison.h"
#include "pipeline/export.h"
#include "pipeline/own_detector.h"
#include "pipeline/painted_generator.h"
#include "pipeline/prove.h"
#include "pipeline/rendering.h"
#include "pipeline/review.h"
#include "pipeline/train_r.h"
#include "pipeline/transfer.h"
#include "render/visibility.h"
#include "report/report.h"

namespace blindspot {
namespace {

/// The plan is stored before any work, so that a resumed run keeps to it however fast the machine then is.
Plan stored_plan(const Run& run, const Dataset& dataset, const GrowOptions& options) {
  const Recipe recipe = fit_recipe(options.training, dataset.train, run.models);
  Json inputs{recipe, fingerprint(dataset.train), options.steps, options.count};
  if (options.own.trains()) inputs.push_back("untimed");
  if (options.seconds)
    inputs.push_back({*options.seconds, options.rounds, options.controls, options.strategy, options.rivals,
                      options.first_round(), options.seeds});
  if (const PaintingOptions& painting = options.painting; painting.is_on())
    inputs.push_back(
        {painting.painter.model, painting.painter.steps, painting.size, painting.labeller.model});
  return run.workspace.together(
      {{"plan", inputs}}, [&] { return make_plan(dataset, recipe, options, run.models, run.progress); });
}

/// Reads test, and writes the results.
Summary conclude(const Setting& setting, std::span<const Grown> runs, SampleEmbedder& embedder,
                 std::vector<std::string> notes) {
  const auto& [run, material, plan, makers, options, classes] = setting;
  const Dataset& dataset = material.dataset;
  const Grown& grown = runs.front();
  Summary summary = prove(run, dataset, grown, options);
  if (options.seeds > 1 || !options.rivals.empty())
    summary.extra["comparison"] = compare_strategies(run, dataset, runs, options);
  const Exhibits exhibits = gather_exhibits(setting, grown, summary, embedder);
  const Analyses analyses = analyse(setting, grown, exhibits);
  summary.extra.update(analyses);
  summary.notes = std::move(notes);
  if (embedder.failure()) summary.notes.push_back(*embedder.failure());
  if (const auto note = own_note(options.own)) summary.notes.push_back(*note);
  summary.extra["plan"] = plan;
  summary.extra["plan"].erase("seconds_per_step");
  summary.extra["plan"].erase("seconds_per_painting");
  team().alone([&] {
    publish(run.workspace, grown.arms[grown.handed_back].detector);
    export_dataset(run, dataset, grown.candidates);
    write_report(summary, analyses, exhibits, run.workspace.folder());
    write_file(run.workspace.folder() / "summary.json", pretty(summary));
  });
  return summary;
}

}  // namespace

Summary grow(Dataset dataset, const GrowOptions& options, Models& models, Progress& progress,
             const Generator* generator) {
  TrainParts parts;
  std::vector<std::string> notes = prepare_for_growing(dataset, parts, options, progress);
  Renderer renderer = make_renderer(parts.d, dataset.class_names(), options);
  const VisibilityGate gate;

  Workspace workspace(options.out, options.command);
  claim_workspace(workspace, dataset, options.training.weights);
  const Run run{workspace, models, progress};
  const Footage footage = options.unlabelled ? gather_footage(run, *options.unlabelled, dataset) : Footage();
  std::ranges::copy(footage.notes, std::back_inserter(notes));
  renderer.imitate(footage.lacking);
  const std::set<std::string> rejected =
      team().ask_leader([&] { return record_rejections(workspace, options.rejected); });
  const Plan plan = stored_plan(run, dataset, options);
  for (const std::string& line : describe(plan, dataset, options)) progress.say(line);

  // What makes the decisions never holds the test split.
  std::vector<Sample> test = std::exchange(dataset.test, {});
  SampleEmbedder embedder(options.embedder, models, progress, &workspace);
  const Diagnoser diagnoser(run, dataset, embedder);
  const Material material{dataset, parts.d, parts.r, footage, diagnoser, rejected};
  const ConditionChoice conditions = choose_conditions(renderer, options);
  const std::unique_ptr<Generator> painted = painted_generator(run, dataset, parts.d, plan, options);
  if (generator == nullptr) generator = painted ? painted.get() : &renderer;
  const Makers makers{*generator, gate, conditions};
  const Setting setting{run, material, plan, makers, options};
  if (options.transfer) check_transfer(setting);
  std::vector<Grown> runs;
  for (GrowOptions seeded = options; std::ssize(runs) < options.seeds; ++seeded.seed) {
    if (options.seeds > 1) progress.say(fmt::format("Seed {}:", seeded.seed));
    runs.push_back(run_rounds({run, material, plan, makers, seeded}));
  }
  dataset.test = std::move(test);

  return conclude(setting, runs, embedder, std::move(notes));
}

Json dry_run(Dataset dataset, const GrowOptions& options, Models& models, Progress& progress) {
  TrainParts parts;
  prepare_for_growing(dataset, parts, options, progress);
  const Plan plan =
      make_plan(dataset, fit_recipe(options.training, dataset.train, models), options, models, progress);
  const Cost cost = cost_of(plan, dataset, options);
  return {{"plan", plan},
          {"seconds", cost.seconds},
          {"bytes", cost.bytes},
          {"text", describe(plan, dataset, options)}};
}

}  // namespace blindspot
