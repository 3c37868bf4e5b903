#include "pipeline/train_r.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "dataset/io.h"

namespace blindspot {
namespace {

/// The train split of `data`, with labels that index `classes`.
std::vector<Sample> read_train_r(const fs::path& data, const std::vector<std::string>& classes,
                                 Progress& progress) {
  Dataset given = read_dataset(data, progress);
  std::size_t objects = 0;
  for (Sample& sample : given.train) {
    for (Object& object : sample.objects) {
      const std::string& name = given.classes[object.label].name;
      object.label = std::ranges::find(classes, name) - classes.begin();
      if (object.label == std::ssize(classes)) {
        throw Error("--train-r {} has the class \"{}\", which is not one of the dataset's: {}", data.string(),
                    name, fmt::join(classes, ", "));
      }
      objects += !object.ignore;
    }
  }
  if (objects == 0) throw Error("--train-r {} has no labelled training image", data.string());
  return std::move(given.train);
}

}  // namespace

std::vector<std::string> prepare_for_growing(Dataset& dataset, TrainParts& parts, const GrowOptions& options,
                                             Progress& progress) {
  const bool tunes = options.tunes_rephraser();
  if (options.train_r && !tunes)
    throw UsageError("--train-r is for --strategy automatic, with a rephraser that is no server");
  if (options.train_r) parts.r = read_train_r(*options.train_r, dataset.class_names(), progress);
  std::vector<std::string> notes =
      prepare_for_training(dataset, {.seed = options.seed}, progress, tunes ? &parts : nullptr);
  if (!tunes) parts.d = dataset.train;
  return notes;
}

}  // namespace blindspot
