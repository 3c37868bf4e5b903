#include "cli/audit.h"

#include "cli/compute_options.h"
#include "core/error.h"
#include "metrics/detections_file.h"
#include "render/suspects.h"

namespace blindspot {

void AuditArguments::check() const {
  if (!wanted() && (draw || !split.empty()))
    throw UsageError("--draw and --split are for the audit, which needs --detector or --detections");
  for (const fs::path& input : {detector, detections}) {
    if (!input.empty() && !fs::exists(input)) throw Error("{} does not exist", input.string());
  }
  if (draw) require_empty_folder(*draw);
}

void add_audit_options(CLI::App& command, AuditArguments& arguments) {
  const auto add = [&](const char* name, auto& value, const char* help) {
    return command.add_option(name, value, help)->group("Label audit");
  };
  CLI::Option* detector = add("--detector", arguments.detector,
                              "Rank the labels that this detector finds missing, swapped or loose");
  CLI::Option* split = add("--split", arguments.split, "Audit this split alone")
                           ->check(CLI::IsMember({"train", "val", "test"}));
  add("--detections", arguments.detections, "The same from COCO results, or what predict --json prints")
      ->excludes(detector)
      ->needs(split);
  add("--draw", arguments.draw, "Write pictures of the first hundred into this new folder");
  add_compute_options(command, arguments.compute);
}

std::vector<Suspect> audit(const Dataset& dataset, const AuditArguments& arguments, Progress& progress) {
  if (!arguments.split.empty() && dataset.split(arguments.split).empty())
    throw Error("the dataset has no {} split", arguments.split);
  const std::vector<std::string> classes = dataset.class_names();
  const auto models = arguments.detector.empty() ? nullptr : load_models(arguments.compute);
  const auto detector = models ? models->detector(arguments.detector) : nullptr;

  std::vector<Suspect> suspects;
  for (const std::string_view split : kSplits) {
    if (!arguments.split.empty() && split != arguments.split) continue;
    const std::vector<Sample>& samples = dataset.split(split);
    const Predictions found = detector ? detect_samples(*detector, samples, classes, kAuditMinScore, progress)
                                       : read_detections(arguments.detections, dataset, samples, progress);
    std::ranges::copy(audit_labels(samples, found), std::back_inserter(suspects));
  }
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::score);
  if (arguments.draw) draw_suspects(suspects, classes, *arguments.draw, progress);
  return suspects;
}

Json json_of(const Suspect& suspect, std::span<const std::string> classes) {
  const auto boxed = [&](int label, const Box& box) {
    return Json{{"class", classes[label]}, {"bbox", {box.x, box.y, box.width, box.height}}};
  };
  Json entry{{"kind", kDoubtNames[static_cast<int>(suspect.kind)]},
             {"file", suspect.sample->image.string()},
             {"score", suspect.score},
             {"message", describe(suspect, classes)},
             {"detection", boxed(suspect.detection.label, suspect.detection.box)}};
  if (suspect.object != nullptr) entry["label"] = boxed(suspect.object->label, suspect.object->box);
  return entry;
}

}  // namespace blindspot
