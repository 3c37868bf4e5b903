#include "pipeline/label_images.h"

#include "core/paths.h"
#include "core/team.h"
#include "dataset/io.h"
#include "dataset/splits.h"
#include "pipeline/export.h"

namespace blindspot {
namespace {

/// Named from the innermost folder that holds them all.
std::vector<Sample> samples_under(const fs::path& images) {
  const std::vector<fs::path> files = list_images(images);
  fs::path common = files.front().parent_path();
  for (const fs::path& file : files) {
    while (!is_within(file, common)) common = common.parent_path();
  }
  std::vector<Sample> samples;
  samples.reserve(files.size());
  for (const fs::path& file : files) samples.push_back({file, file.lexically_relative(common)});
  return samples;
}

/// The dataset with a validation split: its own, or the one that `train` would have held out.
Dataset read_held_out(const fs::path& data, Progress& progress) {
  Dataset dataset = read_dataset(data, progress);
  if (std::ranges::all_of(dataset.val, [](const Sample& sample) { return sample.objects.empty(); })) {
    prepare_for_training(dataset, {.make_test = false}, progress);
  } else {
    identify(dataset.val, progress);
  }
  return dataset;
}

}  // namespace

LabelSummary label_images(const LabelOptions& options, Models& models, Progress& progress) {
  Workspace::check(options.out);
  Dataset dataset{.train = samples_under(options.images)};
  const Dataset like = options.like ? read_held_out(*options.like, progress) : Dataset{Format::coco};
  identify(dataset.train, progress);

  Workspace workspace(options.out, "label");
  claim_workspace(workspace, {.train = dataset.train, .val = like.val}, std::nullopt);
  const Run run{workspace, models, progress};
  const Labeller labeller(run, options.labeller, like.class_names(), like.val);
  dataset.format = options.format.value_or(like.format);
  dataset.classes = like.classes;
  if (!options.like) {
    for (const std::string& name : labeller.classes()) dataset.classes.push_back({name});
  }
  dataset.train = labeller.label(dataset.train);
  team().alone([&] { publish_dataset(run, dataset, kExportName, ""); });
  return {options.out / kExportName, std::move(dataset), labeller.thresholds()};
}

}  // namespace blindspot
