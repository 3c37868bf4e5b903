#include "pipeline/labeller.h"

#include <fmt/ranges.h>

#include <set>

#include "core/error.h"
#include "core/evenly.h"
#include "core/hash.h"
#include "core/parallel.h"
#include "dataset/image_header.h"
#include "dataset/paths.h"
#include "dataset/text.h"
#include "render/words.h"

namespace blindspot {
namespace {

/// More held-out images than this hardly move a threshold.
constexpr std::size_t kMostHeldOut = 500;
constexpr double kUnfittedThreshold = 0.5;
constexpr std::string_view kNoClass = "none";
/// What DETR calls the numbers that COCO leaves unused.
constexpr std::string_view kUnusedClass = "N/A";

/// A model on disk is known by its bytes, and one on the hub by its name.
std::string identity_of(const std::string& model) {
  if (!fs::exists(model)) return model;
  const fs::path file = detector_file(model);
  std::string digests;
  for (const fs::path& part : fs::exists(file) ? std::vector{file} : files_under(model))
    digests += digest(read_file(part));
  return digests;
}

/// An exact name beats one that differs in case or number.
std::optional<int> find_class(const std::vector<std::string>& classes, const std::string& name) {
  auto found = std::ranges::find(classes, name);
  if (found == classes.end()) {
    found = std::ranges::find_if(
        classes, [&](const std::string& other) { return same_noun(folded(other), folded(name)); });
  }
  return found == classes.end() ? std::nullopt : std::optional<int>(found - classes.begin());
}

std::vector<std::optional<int>> map_classes(const std::vector<std::string>& theirs,
                                            const std::vector<std::string>& ours,
                                            const LabellerOptions& options) {
  const auto named = [](const std::vector<std::string>& classes, const std::string& name, const char* owner) {
    const std::optional<int> label = find_class(classes, name);
    if (!label && name != kNoClass)
      throw Error("--class-map: the {} has no class {}, but {}", owner, name, fmt::join(classes, ", "));
    return label;
  };
  std::vector<std::optional<int>> labels;
  labels.reserve(theirs.size());
  for (const std::string& name : theirs) labels.push_back(find_class(ours, name));
  std::set<int> mapped;
  for (const auto& [from, to] : options.class_map) {
    const std::optional<int> their = named(theirs, from, "labeller"), our = named(ours, to, "dataset");
    if (!their) continue;
    if (!mapped.insert(*their).second) throw UsageError("--class-map: {} can stand for one class only", from);
    labels[*their] = our;
  }
  return labels;
}

/// Objects that go unlabelled would be learnt as background.
void require_shown_classes(std::span<const std::optional<int>> labels,
                           const std::vector<std::string>& classes, std::span<const Sample> held_out,
                           const LabellerOptions& options) {
  std::set<int> unknown;
  for (const Sample& sample : held_out) {
    for (const Object& object : sample.objects) {
      if (!object.ignore) unknown.insert(object.label);
    }
  }
  for (const std::optional<int>& label : labels) unknown.erase(label.value_or(-1));
  for (const auto& [from, to] : options.class_map) unknown.erase(find_class(classes, to).value_or(-1));
  if (!unknown.empty()) {
    const auto names = unknown | std::views::transform([&](int label) { return classes[label]; });
    throw Error("{0} has no class {1}; name its class with --class-map THEIRS={2}, or do without by none={2}",
                options.model, fmt::join(names, ", "), names.front());
  }
  if (std::ranges::none_of(labels, [](const auto& label) { return label.has_value(); })) {
    throw Error("{} has none of the classes {}; pair them with its own by --class-map", options.model,
                fmt::join(classes, ", "));
  }
}

/// The model's classes under the names that the map gives them.
std::vector<std::string> own_classes(std::vector<std::string> theirs, const LabellerOptions& options) {
  for (const auto& [from, to] : options.class_map) {
    if (const std::optional<int> label = find_class(theirs, from)) theirs[*label] = to;
  }
  std::vector<std::string> classes;
  for (const std::string& name : theirs) {
    if (name != kNoClass && name != kUnusedClass && !std::ranges::contains(classes, name))
      classes.push_back(name);
  }
  return classes;
}

}  // namespace

Labeller::Labeller(const Run& run, const LabellerOptions& options, std::vector<std::string> classes,
                   std::span<const Sample> held_out)
    : run_(run),
      model_{digest(identity_of(options.model)),
             [&run, name = options.model] { return run.models.labeller(name, run.progress); }},
      classes_(std::move(classes)) {
  const std::vector<std::string> theirs =
      run.workspace.once({"classes", model_.id}, [&] { return Json(model_.open()->classes()); });
  if (classes_.empty()) classes_ = own_classes(theirs, options);
  labels_ = map_classes(theirs, classes_, options);
  require_shown_classes(labels_, classes_, held_out, options);

  const std::vector<Sample> some = evenly(held_out, kMostHeldOut);
  thresholds_ =
      fit_thresholds(some, detect(some), classes_.size(),
                     some.empty() ? options.min_score.value_or(kUnfittedThreshold) : options.min_score);
}

std::string Labeller::fingerprint() const {
  Json parts{model_.id, labels_, thresholds_.overall.recall};
  for (const ClassThreshold& one : thresholds_.classes) parts.push_back({one.sure.threshold, one.doubtful});
  return digest(parts.dump());
}

Predictions Labeller::detect(std::span<const Sample> samples) const {
  Predictions predictions = stored_boxes(run_, model_, samples);
  for (std::vector<Detection>& detections : predictions) {
    std::erase_if(detections, [&](const Detection& found) { return !labels_[found.label]; });
    for (Detection& found : detections) found.label = *labels_[found.label];
    detections = without_repeats(std::move(detections));
  }
  return predictions;
}

std::vector<Sample> Labeller::label(std::span<const Sample> samples) const {
  std::vector<Sample> labelled(samples.begin(), samples.end());
  const Predictions predictions = detect(samples);
  for (std::size_t i = 0; i < samples.size(); ++i)
    labelled[i].objects = pseudo_labels(predictions[i], thresholds_);
  return labelled;
}

void identify(std::span<Sample> samples, Progress& progress) {
  parallel_for(samples.size(), progress, "Reading images", [&](std::size_t i) {
    Sample& sample = samples[i];
    const std::string bytes = read_file(sample.image, kMaxImageBytes);
    const ImageHeader header = require_whole_image(bytes, sample.image);
    sample.width = header.width;
    sample.height = header.height;
    sample.digest = digest(bytes);
  });
}

}  // namespace blindspot
